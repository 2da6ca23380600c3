"""The kinds of scheme. Each also has a file in common/harness/primitives/ and a template."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Primitive:
    name: str  # of its folder
    title: str
    operations: Mapping[str, str]  # with their titles, in the order of a round
    test_rounds: int  # both numbers of rounds are pqm4's
    vector_rounds: int
    vector_fields: tuple[str, ...]  # the lines of a round of test vectors
    known_answer_fields: tuple[str, ...]  # of a record in a .rsp file
    reply: str  # what is sent in answer to a public key
    colour: str  # in plots


_KEM = Primitive(
    "crypto_kem",
    "Key Encapsulation Schemes",
    {"keypair": "Key Generation", "encaps": "Encapsulation", "decaps": "Decapsulation"},
    test_rounds=10,
    vector_rounds=2,
    vector_fields=("pk", "sk", "ct", "the sender's ss", "the receiver's ss"),
    known_answer_fields=("seed", "pk", "sk", "ct", "ss"),
    reply="ct",
    colour="blue",
)
_DH = Primitive(
    "crypto_dh",
    "Key Exchange Schemes",
    {"keypair": "Key Generation", "derive": "Key Derivation"},
    test_rounds=10,
    vector_rounds=2,
    vector_fields=("pk", "sk", "the peer's pk", "the peer's sk", "the peer's ss", "ss"),
    known_answer_fields=("seed", "pk", "sk", "peer_pk", "peer_sk", "ss"),
    reply="pk",
    colour="green",
)
_SIGN = Primitive(
    "crypto_sign",
    "Signature Schemes",
    {"keypair": "Key Generation", "sign": "Sign", "verify": "Verify"},
    test_rounds=15,
    vector_rounds=12,
    vector_fields=("pk", "sk", "sm"),
    known_answer_fields=("seed", "msg", "pk", "sk", "sm"),
    reply="signature",
    colour="orange",
)

PRIMITIVES = {primitive.name: primitive for primitive in (_KEM, _DH, _SIGN)}
OPERATIONS = {name: tuple(primitive.operations) for name, primitive in PRIMITIVES.items()}
TABLE_ORDER = (_KEM, _SIGN, _DH)  # pqm4's two come first, since scripts read its tables
