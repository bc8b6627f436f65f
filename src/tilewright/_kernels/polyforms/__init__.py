"""Growing polyforms cell by cell. `state` describes the data."""
