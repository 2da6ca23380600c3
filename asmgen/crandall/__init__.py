"""X25519, the NUMS curves and Ted379: key exchange modulo Crandall primes, 2^k - c."""
