"""The search for short games, and the proof that none is shorter."""
