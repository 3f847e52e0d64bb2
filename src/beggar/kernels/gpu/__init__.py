"""The vector kernels and the sieve on an NVIDIA GPU, and the sieve on any through WebGPU."""
