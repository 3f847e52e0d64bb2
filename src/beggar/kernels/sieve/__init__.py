"""Telling which two-player games last, with one game to each bit of a word."""
