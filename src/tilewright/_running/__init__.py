"""What every long computation shares: limits, progress, Ctrl-C and the first compilation."""
