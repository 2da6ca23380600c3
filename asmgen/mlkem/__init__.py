"""ML-KEM (FIPS 203): the tables of every folder, and the kernels of the tuned ones."""
