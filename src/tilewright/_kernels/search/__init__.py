"""The backtracking search. `state` describes its data; `driver` is its entry point."""
