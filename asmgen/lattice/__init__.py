"""What the generators of ring-LWE, ML-KEM and ML-DSA share: transforms, packing and sampling."""
