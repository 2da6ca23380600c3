"""Each family's claims hold for the shipped code, and fail for a fault in the code or the claim."""

import re
from dataclasses import replace

import pytest
from proof_support import planted, shipped

from mupq.build.image import Image
from proofs import checking
from proofs.claims import fields, lattices, sec1, sike

DROPPED_CARRY, DROPPED_BORROW = ("adcs", "adds"), ("sbcs", "subs")
SWAPPED_HALVES = r"ssub16 (\w+), (\w+), (\w+)", r"ssub16 \1, \3, \2"
SWAPPED_CHOICE = r"sel (\w+), (\w+), (\w+)", r"sel \1, \3, \2"
SWAPPED_WORDS = r"(sbcs?|sub)\.w (\w+), (\w+), (?!\3$)(r\d+|lr)$", r"\1.w \2, \4, \3"
SWAPPED_SUMS = r"umaal (\w+), (\w+),", r"umaal \2, \1,"
NO_ROUNDING = r"mov\.w (\w+), #0x8000$", r"mov.w \1, #0"
FAULTS = [
    ("sikep434", "sike_fp2_mul", DROPPED_CARRY),
    ("sikep434", "sike_fp2_mul_by", DROPPED_CARRY),
    ("sikep434", "sike_fp_mul", SWAPPED_SUMS),
    ("sikep751", "sike_fp_sub", DROPPED_BORROW),
    ("sikep503", "sike_fp_swap", SWAPPED_CHOICE),
    ("x448", "fe448_mul", DROPPED_CARRY),
    ("x448", "fe448_sub", DROPPED_BORROW),
    ("x448", "curve448_ladder_steps", SWAPPED_CHOICE),
    ("x25519", "x25519_fe_mul", DROPPED_CARRY),
    ("x25519", "x25519_ladder_steps", DROPPED_CARRY),
    ("nums256", "nums256_add", SWAPPED_WORDS),
    ("p521", "fe521_sub", DROPPED_BORROW),
    ("p521", "fe521_mul", SWAPPED_SUMS),
    ("rlwe256", "rlwe_ntt", SWAPPED_HALVES),
    ("ml-kem-512", "mlkem512_inverse_ntt", SWAPPED_HALVES),
    ("ml-kem-512", "mlkem512_ntt", NO_ROUNDING),
    ("ml-dsa-44", "mldsa44_ntt", (r"mls ", "mla ")),
    ("rsa1024-oaep", "rsa1024_look_up", SWAPPED_CHOICE),
]


def case(scheme, function, fault):
    is_slow = function in ("sike_fp2_mul_by", "curve448_ladder_steps")
    return pytest.param(
        scheme, function, fault, id=function, marks=[pytest.mark.full] if is_slow else []
    )


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "function", "fault"), [case(*one) for one in FAULTS])
def test_a_fault_in_the_code(scheme, function, fault, tmp_path):
    image, one, source = shipped(scheme, function)
    assert checking.objection(image, one) is None
    for share in (0.3, 0.7):
        said = checking.objection(
            planted(source, function, fault, share, tmp_path / str(share)), one
        )
        assert said and re.search(rf"in {function} \({source.name}:\d+\)", said), said


@pytest.mark.parametrize(
    "fault", [DROPPED_BORROW, (r"str\.\w (\w+), \[r0, #0\]", r"str.w \1, [r0, #336]")]
)
def test_a_fault_in_the_function_that_runs_first(fault, tmp_path):
    _, one, source = shipped("sikep434", "sike_fp2_mul_by")
    said = checking.objection(planted(source, "sike_fp2_prepare", fault, 0.5, tmp_path / "0"), one)
    assert said and ("is not congruent" in said or "writes outside" in said), said


@pytest.mark.full
@pytest.mark.parametrize("function", ["fe448_mul", "fe448_sub"])
def test_every_dropped_carry(function):
    image, one, _ = shipped("x448", function)
    code, (base, flash) = image.symbols[function], image.flat()
    body = flash[code.address - base :][: code.size]
    listing = image.binutil("objdump", f"--disassemble={function}", "{}")
    places = re.findall(r"(?m)^ *(\w+):\t(eb5|f15)\w \w+ \tadcs", listing)
    assert len(places) > 10
    for address, _ in places:
        broken = bytearray(body)
        broken[int(address, 16) - code.address] ^= 0x40  # ADCS becomes ADDS
        assert checking.objection(Image(image.content.replace(body, broken)), one), address


class Bolder:
    """A proof whose inputs are allowed to be so many times as large."""

    def __init__(self, proof, times):
        self._proof, self._times = proof, times

    def input(self, name, words, below):
        return self._proof.input(name, words, int(below * self._times))

    def __getattr__(self, name):
        return getattr(self._proof, name)


@pytest.mark.parametrize(
    ("scheme", "function", "times"),
    [
        ("sikep503", "sike_fp2_mul", 3),
        ("sikep434", "sike_fp_reduce", 2),
        ("x448", "fe448_tighten", 256),
        ("p521", "fe521_mul", 64),
    ],
)
def test_a_loosened_bound_of_a_field(scheme, function, times):
    image, one, _ = shipped(scheme, function)
    assert "it fails for" in checking.objection(
        image, replace(one, state=lambda p: one.state(Bolder(p, times)))
    )


RING = next(iter(lattices.RING_LWE))
WRONG_CLAIMS = [
    ("rlwe256", lattices.inverse("rlwe_inverse_ntt", RING, 4096, 30720)),
    ("ml-kem-512", lattices.forward("mlkem512_ntt", lattices.ML_KEM, 3329, 3329)),
    ("ml-kem-512", lattices.forward("mlkem512_ntt", lattices.ML_KEM, 30000, 32767)),
    ("ml-dsa-44", lattices.forward("mldsa44_ntt", lattices.ML_DSA, 2**31 - 2**20, 2**31 - 1)),
    ("x25519", fields.operation("x25519_fe", "add", 2**255 - 19, 8, 256, 2**255)),
    ("x25519", fields.operation("x25519_fe", "mul", 2**255 - 21, 8, 256, 2**256)),
    ("p521", fields.operation("fe521", "add", sec1.P, 17, 523, 2**521)),
    ("sikep434", sike.field("sike", 2**216 * 3**137 + 1)[0]),
]


@pytest.mark.parametrize(
    ("scheme", "wrong"), WRONG_CLAIMS, ids=[c.function for _, c in WRONG_CLAIMS]
)
def test_a_claim_that_says_too_much(scheme, wrong):
    assert " is not " in checking.objection(shipped(scheme, wrong.function)[0], wrong)
