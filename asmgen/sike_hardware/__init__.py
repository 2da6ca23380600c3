"""The microcode and the constants of the SIKEp751 hardware core."""
