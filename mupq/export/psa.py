"""The transparent PSA Crypto driver of a tree, for the functions that the tree has."""

from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric import ec

from mupq.catalog import Folder
from mupq.export.plan import Plan
from mupq.export.render import rendered

SERVED = "X25519, X448, ECDH and ECDSA on P-256, P-384 and P-521, EdDSA, and RSA signatures"
FILES = ("pkm4_psa.c", "pkm4_psa.h", "pkm4_psa_curves.h")
OF_CURVES = ("public_key", "shared_secret", "sign_digest", "verify_digest")
RSA_BITS = (2048, 3072)


@dataclass(frozen=True)
class Curve:
    name: str  # of its header and functions
    family: str
    bits: int
    secret_bytes: int
    nonce_hash: str = ""  # of deterministic ECDSA
    order: int = 0  # if a secret key must be below it

    @property
    def is_edwards(self) -> bool:
        return self.family == "TWISTED_EDWARDS"

    @property
    def public_bytes(self) -> int:
        return 1 + 2 * self.secret_bytes if self.family == "SECP_R1" else self.secret_bytes


CURVES = (
    Curve("x25519", "MONTGOMERY", 255, 32),
    Curve("x448", "MONTGOMERY", 448, 56),
    Curve("p256", "SECP_R1", 256, 32, "SHA_256", ec.SECP256R1.group_order),
    Curve("p384", "SECP_R1", 384, 48, "SHA_384", ec.SECP384R1.group_order),
    Curve("p521", "SECP_R1", 521, 66, "SHA_512", ec.SECP521R1.group_order),
    Curve("ed25519", "TWISTED_EDWARDS", 255, 32),
    Curve("ed448", "TWISTED_EDWARDS", 448, 57),
)


def _curves(functions: set[str]) -> list[Curve]:
    uses = ("shared_secret", "verify_digest", "verify")
    return [curve for curve in CURVES if functions & {f"{curve.name}_{use}" for use in uses}]


def _rsa(functions: set[str]) -> list[int]:
    return [bits for bits in RSA_BITS if f"rsa{bits}_verify_digest" in functions]


def left_out(plan: Plan) -> list[Folder]:
    """A hybrid is, though the driver may serve the curve that comes with it."""
    served = {curve.name for curve in _curves(plan.defines)}
    served |= {f"rsa{bits}-pss" for bits in _rsa(plan.defines)}
    return [p.folder for p in plan.parts if p.folder.scheme.removeprefix("ecdsa-") not in served]


def files(plan: Plan) -> dict[Path, bytes]:
    curves, rsa = _curves(plan.defines), _rsa(plan.defines)
    has = {c.name: [f for f in OF_CURVES if f"{c.name}_{f}" in plan.defines] for c in curves}
    names = (*FILES, "pkm4_psa_rsa.h") if rsa else FILES
    return {Path("psa", n): rendered(f"psa/{n}", curves=curves, has=has, rsa=rsa) for n in names}
