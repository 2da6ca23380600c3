"""The generated files of each size of RSA."""

from functools import partial

from asmgen import api
from asmgen.bignum import rows
from asmgen.bignum.lookup import LookUp
from asmgen.m4 import Code
from asmgen.rsa import avr, headers, kernels, neon
from asmgen.rsa.looped import Step
from asmgen.text import Job, assembly_file, c_file

GENERATOR = "asmgen/rsa"
SIZES = (1024, 2048, 3072)
DEPLOYABLE_SIZES = (2048, 3072)  # which also sign, and have small folders
AVR_SIZES = (1024, 2048)

REFUSAL = "/* For a bad ciphertext, crypto_kem_dec returns non-zero and an all-zero secret. */"
ABOUT = """
Montgomery arithmetic for RSA-{}: modulo a prime, and modulo their product. Arguments are
word-aligned. No branch or address depends on a number or a modulus.
"""


def files(bits: int) -> dict[str, str]:
    name, half = f"rsa{bits}", bits // 64
    small, large = Step(half), Step(2 * half)
    shared = (
        kernels.step(f"{name}_whole_step", large.n, large.code()),
        kernels.combine(f"{name}_combine"),
        rows.add_product(f"{name}_add_product"),
        LookUp(half + 1).function(f"{name}_look_up"),
    )

    def assembly(half_step: Code) -> str:
        first = kernels.step(f"{name}_half_step", half, half_step)
        return assembly_file(GENERATOR, ABOUT.format(bits), large.rows.macro, first, *shared)

    parameters, public = headers.parameters(bits), headers.public(bits, bits in DEPLOYABLE_SIZES)
    sizes = bits // 8, 5 * bits // 16, bits // 8
    texts = {
        "rsa_m4.S": assembly(kernels.unrolled(half)),
        "rsa_neon.S": neon.assembly(GENERATOR, bits),
        "rsa_params.h": c_file(GENERATOR, parameters, guard="RSA_PARAMS_H"),
        f"{name}.h": c_file(GENERATOR, public, guard=f"{name.upper()}_H"),
        "api_oaep.h": api.kem(GENERATOR, f"RSA-{bits} OAEP", *sizes, headers.SECRET_BYTES, REFUSAL),
    }
    if bits in AVR_SIZES:
        texts["rsa_avr.S"] = avr.assembly(GENERATOR, bits)
    if bits in DEPLOYABLE_SIZES:
        texts["rsa_m4small.S"] = assembly(small.code())
        texts["api_pss.h"] = api.sign(GENERATOR, f"RSA-{bits} PSS", *sizes)
    return {f"families/rsa/generated/{bits}/{file}": text for file, text in texts.items()}


JOBS: dict[str, Job] = {f"rsa{bits}": partial(files, bits) for bits in SIZES}
