from asmgen.mlkem.ring import ZETAS
from asmgen.text import Job, c_array, c_file

FOLDER = "families/mlkem/generated"
GENERATOR = "asmgen/mlkem"


def zetas() -> dict[str, str]:
    table = c_array("const uint16_t mlkem_zetas[128]", ZETAS, 0)
    return {f"{FOLDER}/mlkem_zetas.c": c_file(GENERATOR, '#include "mlkem_poly.h"', table)}


JOBS: dict[str, Job] = {"mlkem-zetas": zetas}
