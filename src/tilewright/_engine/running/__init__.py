"""What every long computation shares: limits, progress, threads and checkpoints."""
