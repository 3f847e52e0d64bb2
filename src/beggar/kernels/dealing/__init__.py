"""Numbered deals, compiled: shuffled, in order, or paired from pools of hands."""
