"""Each method refuses faults of its own kind: bits, rounding, products, samplers and RSA."""

from dataclasses import replace

import pytest
from proof_support import planted, shipped

from proofs import checking
from proofs.claims import rsa
from proofs.claims.sampling import Exit

KEM, DSA, HASH = "ml-kem-768", "ml-dsa-44", "x25519"


def changed(old, new):
    """The instruction becomes another, of whatever width that needs."""
    return rf"\b{old}s?(\.[nw])? ", f"{new} "


# A load that needs an aligned address, in front of one that does not.
ALIGNED_ONLY = r"ldr\.[nw] (\w+), \[(r1), #(\d+)\]", r"vldr s0, [\2, #\3]; vmov \1, s0"
FAULTS = [
    (HASH, "KeccakF1600_StatePermute", changed("bic", "and"), "differs"),
    (HASH, "KeccakF1600_StatePermute", (r"ror #(\d)$", r"ror #1\1"), "differs"),
    (HASH, "keccak_xor_lanes", (r"#0x33333333", "#0x31313131"), "differs"),
    (HASH, "sha256_compress", changed("eor", "orr"), "differs"),
    (HASH, "sha256_compress", changed("rev", "mov"), "differs"),
    (HASH, "sha512_compress", changed("adc", "add"), "differs"),
    (KEM, "mlkem768_decode", ALIGNED_ONLY, "faults on a buffer that is not aligned"),
    (KEM, "mlkem768_decode", (r"addw (\w+), r0", r"bic r1, #3; addw \1, r0"), "alignment"),
    (KEM, "mlkem768_decode", (r"(ubfx .*), #12$", r"\1, #11"), "it fails for"),
    (KEM, "mlkem768_noise", changed("ssub16", "sadd16"), "it fails for"),
    (KEM, "mlkem768_compress_v", changed("smlawt", "smlawb"), "it fails for"),
    (KEM, "mlkem768_subtract_v", changed("ssub16", "sadd16"), "it fails for"),
    (KEM, "mlkem768_inner_product", changed("smladx", "smlad"), "it fails for"),
    (KEM, "mlkem768_inner_product", changed("smmulr", "smmul"), "within its bounds"),
    (KEM, "mlkem768_sample_lanes", (r"movw (\w+), #(3329|0xd01)", r"movw \1, #3330"), "the data"),
    (KEM, "mlkem768_sample_lanes", (r"\], #2$", "], #4"), "not the next one"),
    (KEM, "mlkem768_sample_lanes", (r"bhs\.n 2f", "bhi 2f"), "depends on the data"),
    (KEM, "mlkem768_sample_lanes", (r"strhlo.*", "movlo r3, r3"), "not the next one"),
    # These two are wrong for one value in 8,192, or in 190,464.
    (DSA, "mldsa44_power2round", (r"#(4095|0xfff)$", "#4094"), "is not"),
    (DSA, "mldsa44_decompose", (r"(movw \w+), #(0x73ff|29695)$", r"\1, #0x73fe"), "it fails for"),
    (DSA, "mldsa44_add_checked", changed("adc", "add"), "the result is not"),
    (DSA, "mldsa44_inner_product", changed("smlal", "umlal"), "is not"),
    (DSA, "mldsa44_add_sampled", changed("smull", "umull"), "is not shown to be"),
    (DSA, "mldsa44_add_sampled", (r"(ldr\.w r10, .*), #4", r"\1, #8"), "not the next one"),
    ("x448", "curve448_transform", (r"lsr #31", "lsr #30"), "it fails for"),
]
FEW_CASES = {"sample_lanes": Exit(2, 2, False), "add_sampled": Exit(7, 2, True)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scheme", "function", "fault", "message"), FAULTS, ids=[one[1] for one in FAULTS]
)
def test_a_fault_in_the_code(scheme, function, fault, message, tmp_path):
    _, one, source = shipped(scheme, function)
    if case := FEW_CASES.get(function.partition("_")[2]):
        one = replace(one, cases=(case,))
    beside = ["mlkem_m4.S"] if source.name == "mlkem_whole_m4.S" else []
    said = checking.objection(planted(source, function, fault, 0.5, tmp_path / "0", beside), one)
    assert said and message in said and f"in {function} ({source.name}:" in said, said


@pytest.mark.parametrize(
    "fault", [changed("umaal", "umlal"), (r"\badcs(\.[nw])? ", "adds "), (r"\bbpl", "bhi")]
)
def test_a_fault_in_rsas_steps(fault, tmp_path):
    image, _, source = shipped("rsa1024-oaep", "rsa1024_half_step")
    one = rsa.steps("rsa1024_half_step", 16, 2)
    assert checking.objection(image, one) is None
    assert checking.objection(planted(source, one.function, fault, 0.5, tmp_path / "0"), one)


def test_rsas_steps_need_their_bound_on_f():
    def any_f(p):
        x, y, f, z = p.input("x", 17), p.input("y", 17), p.input("f", 16), p.output("x", 17)
        p.call("x", "y", "f", 0)
        p.divided(x * y, 18, f * 2**32 - 1, z)

    image, one, _ = shipped("rsa1024-oaep", "rsa1024_half_step")
    assert "a carry" in checking.objection(image, replace(one, state=any_f))
