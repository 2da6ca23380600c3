"""The generated files of ML-KEM."""

from functools import partial

from asmgen.mlkem import headers, kernels
from asmgen.mlkem.ring import SETS, ZETAS, Set
from asmgen.text import Job, assembly_file, c_array, c_file

FOLDER = "families/mlkem/generated"
GENERATOR = "asmgen/mlkem"

ABOUT = """
The kernels of ML-KEM-{}. A poly is 256 signed halfwords, word-aligned; bytes may be unaligned.
Only the sampler of the public matrix branches on its data. The FPU is not used.
"""


def zetas() -> dict[str, str]:
    table = c_array("static const uint16_t zetas[128]", ZETAS, 0)
    return {f"{FOLDER}/mlkem_zetas.h": c_file(GENERATOR, "#include <stdint.h>", table)}


def files(s: Set) -> dict[str, str]:
    about = ABOUT.format(s.size)
    texts = {
        name: assembly_file(GENERATOR, about, *p, fpu=False) for name, p in kernels.files(s).items()
    } | {
        "mlkem_set.h": c_file(GENERATOR, headers.parameters(s), guard="MLKEM_SET_H"),
        f"{s.name}.h": c_file(GENERATOR, headers.public(s), guard=f"{s.name.upper()}_H"),
    }
    return {f"{FOLDER}/{s.size}/{name}": text for name, text in texts.items()}


JOBS: dict[str, Job] = {"mlkem-zetas": zetas} | {s.name: partial(files, s) for s in SETS}
