"""The verbs, and the methods behind them. It knows problems, and no kind of puzzle."""
