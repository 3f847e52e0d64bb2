"""The game itself, in the standard library alone. `engine` defines it."""
