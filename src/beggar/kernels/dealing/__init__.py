"""Numbered deals, compiled: shuffled, in order, or with unseen cards filled in."""
