"""The vector kernels on an NVIDIA GPU."""
