"""The curves of SEC 2: their numbers, their fields' kernels and their tables."""
