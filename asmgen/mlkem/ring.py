"""The ring's constants."""

Q = 3329
N = 256
ZETAS = [pow(17, int(f"{k:07b}"[::-1], 2), Q) for k in range(128)]
