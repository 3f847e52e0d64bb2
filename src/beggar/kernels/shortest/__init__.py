"""The compiled parts of the search for short games."""
