"""What measurements, forecasts, stores and the register give back, and their tables."""
