"""The search for endless games."""
