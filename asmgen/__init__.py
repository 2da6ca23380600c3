"""Writes the assembly, constants and tables of the tuned folders from the mathematics."""
