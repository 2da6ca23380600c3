"""A back end for NEON and AArch64: operands in vector registers, and the form of a file."""
