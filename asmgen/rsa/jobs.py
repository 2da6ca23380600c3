"""The generated files of each size of RSA."""

from functools import partial

from asmgen.bignum.lookup import LookUp
from asmgen.rsa import avr, headers, kernels, neon
from asmgen.text import Job, assembly_file, c_file

GENERATOR = "asmgen/rsa"
SIZES = (1024, 2048, 3072)
SIGNING_SIZES = (2048, 3072)
AVR_SIZES = (1024, 2048)

ABOUT = """
Montgomery arithmetic for RSA-{}: modulo a prime, and modulo their product. Arguments are
word-aligned. No branch or address depends on a number or a modulus.
"""


def files(bits: int) -> dict[str, str]:
    name, half = f"rsa{bits}", bits // 64
    functions = (
        kernels.power_step(f"{name}_half_step", half, is_quick=True),
        kernels.power_step(f"{name}_whole_step", 2 * half, is_quick=False),
        kernels.combine(f"{name}_combine"),
        LookUp(half + 1).function(f"{name}_look_up"),
    )
    guard = f"{name.upper()}_H"
    texts = {
        "rsa_m4.S": assembly_file(GENERATOR, ABOUT.format(bits), *functions),
        "rsa_neon.S": neon.assembly(GENERATOR, bits),
        "rsa_params.h": c_file(GENERATOR, headers.parameters(bits), guard="RSA_PARAMS_H"),
        f"{name}.h": c_file(GENERATOR, headers.public(bits, bits in SIGNING_SIZES), guard=guard),
        "api_oaep.h": c_file(GENERATOR, headers.oaep_api(bits), guard="API_H"),
    }
    if bits in AVR_SIZES:
        texts["rsa_avr.S"] = avr.assembly(GENERATOR, bits)
    if bits in SIGNING_SIZES:
        texts["api_pss.h"] = c_file(GENERATOR, headers.pss_api(bits), guard="API_H")
    return {f"families/rsa/generated/{bits}/{file}": text for file, text in texts.items()}


JOBS: dict[str, Job] = {f"rsa{bits}": partial(files, bits) for bits in SIZES}
