"""Seating more players: playing backwards from a position to an equal deal for a larger table."""
