"""The generated files of the `neon` and `aarch64` folders."""

from asmgen.neon import montgomery, ntt, p521, pmull, tau
from asmgen.p521.tables import comb_file
from asmgen.rlwe.parameters import RINGS
from asmgen.text import Job


def rsa() -> dict[str, str]:
    sizes = 1024, 2048, 3072
    return {f"families/rsa/generated/{n}/rsa_neon.S": montgomery.assembly(n) for n in sizes}


def curves() -> dict[str, str]:
    files = {
        "p521_neon.S": p521.assembly(),
        "p521_comb_tables_neon.c": comb_file(p521.limbs),
        "k571_aarch64.S": pmull.assembly(),
        "k571_tau_tables.c": tau.tables(),
    }
    return {f"families/sec1/generated/{name}": text for name, text in files.items()}


def rings() -> dict[str, str]:
    return {f"families/rlwe/generated/n{r.n}/rlwe_ntt_neon.S": ntt.assembly(r) for r in RINGS}


JOBS: dict[str, Job] = {"neon-rsa": rsa, "neon-curves": curves, "neon-rings": rings}
