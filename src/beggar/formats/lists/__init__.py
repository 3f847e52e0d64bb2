"""Reading a list of deals, with what it claims of each. `layouts.py` has the way in."""
