"""Text and files to deals, and back."""
