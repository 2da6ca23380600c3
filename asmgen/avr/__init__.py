"""The back end for the 8-bit AVR."""
