"""Games played without branches, many side by side."""
