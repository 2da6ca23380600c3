"""Montgomery arithmetic for any odd modulus, and Fp2 over it."""
