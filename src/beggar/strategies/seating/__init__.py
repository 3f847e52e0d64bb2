"""Searches that find a game between few players, and then seat more at its start."""
