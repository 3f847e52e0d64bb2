"""The compiled parts of the search for endless games."""
