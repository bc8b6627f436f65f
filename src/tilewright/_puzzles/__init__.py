"""A folder for each kind of puzzle, and the table that lists them."""
