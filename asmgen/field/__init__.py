"""Multi-word arithmetic: products by columns, and fields of primes c 2^k - 1."""
