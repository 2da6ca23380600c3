"""SIKE's Fp and Fp2, with the bounds of sike_field.h."""

from collections.abc import Iterator

from proofs import Claim
from proofs.claims.montgomery import Field

EXPONENTS = {434: (216, 137), 503: (250, 159), 610: (305, 192), 751: (372, 239)}
OWN_KERNELS = ("610compressed", "751compressed")  # the other compressed sets have the plain ones


def field(name: str, prime: int) -> list[Claim]:
    return Field(name, prime, is_lazy=True, has_fp2=True).claims()


def claims() -> Iterator[tuple[str, Claim]]:
    folders = [(name, "m4") for name in (*map(str, EXPONENTS), *OWN_KERNELS)]
    for name, implementation in folders + [(str(bits), "m4small") for bits in EXPONENTS]:
        two, three = EXPONENTS[int(name[:3])]
        for one in field("sike", 2**two * 3**three - 1):
            yield f"crypto_kem/sikep{name}/{implementation}", one
