"""Measuring how long games last: for random deals, for a range of tables, or for every deal."""
