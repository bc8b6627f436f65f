"""Reading the usual lines of DLX text."""
