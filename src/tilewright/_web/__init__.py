"""The local page: it parses requests, calls the library and shows the result."""
