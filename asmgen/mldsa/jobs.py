"""The generated files of ML-DSA."""

from functools import partial

from asmgen.lattice.ring import centred
from asmgen.mldsa import headers, kernels
from asmgen.mldsa.ring import RING, SETS, N, Q, Set
from asmgen.text import Job, assembly_file, c_array, c_file

FOLDER = "families/mldsa/generated"
GENERATOR = "asmgen/mldsa"

ABOUT = """
The kernels of ML-DSA-{}. A poly is 256 signed words, word-aligned; bytes may be unaligned.
Only the samplers of the public matrix branch on their data. The FPU is not used.
"""


def zetas() -> dict[str, str]:
    table = c_array(
        "static const int32_t zetas[256]", [centred(RING.zeta(k) << 32, Q) for k in range(N)], 0
    )
    return {f"{FOLDER}/mldsa_zetas.h": c_file(GENERATOR, "#include <stdint.h>", table)}


def files(s: Set) -> dict[str, str]:
    about = ABOUT.format(s.size)
    texts = {
        name: assembly_file(GENERATOR, about, *p, fpu=False) for name, p in kernels.files(s).items()
    } | {
        "mldsa_set.h": c_file(GENERATOR, headers.parameters(s), guard="MLDSA_SET_H"),
        f"{s.name}.h": c_file(GENERATOR, headers.public(s), guard=f"{s.name.upper()}_H"),
    }
    return {f"{FOLDER}/{s.size}/{name}": text for name, text in texts.items()}


JOBS: dict[str, Job] = {"mldsa-zetas": zetas} | {s.name: partial(files, s) for s in SETS}
