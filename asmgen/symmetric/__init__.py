"""Keccak, and the constants and circuits of SHA-2 and AES."""
