"""Numbered deals, compiled: shuffled or in order."""
