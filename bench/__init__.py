"""The benchmark. Run `python -m bench --help`."""
