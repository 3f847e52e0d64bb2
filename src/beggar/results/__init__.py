"""What jobs give back, and how it is ranked, kept and tabulated."""
