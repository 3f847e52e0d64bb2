"""`game.backward`, compiled."""
