"""Searching for long, short and endless games. Start with `loop.py`."""
