"""ML-DSA (FIPS 204): the tables of every folder, and the kernels of the tuned ones."""
