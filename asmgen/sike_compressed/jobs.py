"""One job for each parameter set. It leaves out the files that the plain set's job writes alike."""

from functools import partial

from asmgen.field import kernels
from asmgen.sike import comb, strategy
from asmgen.sike.comb import Comb
from asmgen.sike.jobs import BUDGETS, FOLDER, tuned_files
from asmgen.sike.parameters import SETS as PLAIN_SETS
from asmgen.sike_compressed import sources
from asmgen.sike_compressed.parameters import SETS, Parameters
from asmgen.text import Job

COMBS = (Comb(tables=2, teeth=5), Comb(tables=2, teeth=5))


def generate(parameters: Parameters) -> dict[str, str]:
    # The larger plain sets leave kernels out to save flash. These sets keep them all.
    files, strategies = tuned_files(parameters, ())
    cycles = {name: f.cycles for name, f in kernels.functions(parameters.field).items()}
    files |= {
        "api.h": sources.api_header(parameters),
        "sike_comb_tables.c": comb.tables_file(
            parameters, COMBS, strategy.first_descent(strategies[1])
        ),
        "sikec_params.h": sources.params_header(parameters, strategies),
        "sikec_constants.c": sources.constants(parameters),
        "sikec_tables.c": sources.tables(parameters, cycles),
    }
    shared, _ = tuned_files(PLAIN_SETS[parameters.name], BUDGETS[parameters.name].on_fp_mul)
    folder = f"{FOLDER}/{parameters.name}compressed"
    return {f"{folder}/{name}": text for name, text in files.items() if text != shared.get(name)}


JOBS: dict[str, Job] = {
    f"sike{name}compressed": partial(generate, each) for name, each in SETS.items()
}
