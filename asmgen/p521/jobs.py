"""The generated files of P-521."""

from asmgen.bignum import lookup
from asmgen.p521 import kernels, tables
from asmgen.p521.products import WORDS
from asmgen.text import Job, assembly_file

FOLDER = "families/sec1/generated"

ABOUT = """
Arithmetic modulo p = 2^521 - 1, on 17 words, and the look-up in a table of points.
Arguments are word-aligned; an output may be the same as an input, but not overlap it in part.
The arithmetic is straight-line code, and no address depends on a secret. s0-s15 are scratch.
"""


def assembly() -> dict[str, str]:
    functions = [*kernels.functions(), lookup.function("p521_look_up", 2 * WORDS)]
    return {f"{FOLDER}/p521_m4.S": assembly_file(tables.GENERATOR, ABOUT, *functions)}


def combs() -> dict[str, str]:
    return {f"{FOLDER}/p521_comb_tables.c": tables.comb_file()}


JOBS: dict[str, Job] = {"p521-field": assembly, "p521-tables": combs}
