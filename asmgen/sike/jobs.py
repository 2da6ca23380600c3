"""One job for each parameter set, which writes the generated files of its two folders."""

from functools import partial

from asmgen.field import kernels
from asmgen.sike import sources, strategy
from asmgen.sike.parameters import SETS, Parameters
from asmgen.text import Job


def generate(parameters: Parameters) -> dict[str, str]:
    functions = kernels.functions(parameters.field)
    costs = strategy.costs(parameters.field, {name: f.cycles for name, f in functions.items()})
    strategies = (
        strategy.next_heights(parameters.ea // 2, costs[0]),
        strategy.next_heights(parameters.eb, costs[1]),
    )
    shared = {
        "api.h": sources.api_header(parameters),
        "sike_params.h": sources.params_header(parameters, costs, strategies),
        "sike_constants.c": sources.constants(parameters, strategies),
        "sike_bases.c": sources.bases(parameters),
    }
    tuned = {"sike_field_m4.S": kernels.assembly(parameters.field, functions)}
    return {
        f"crypto_kem/sike{parameters.name}/{folder}/{name}": text
        for folder, files in (("ref", shared), ("m4", shared | tuned))
        for name, text in files.items()
    }


JOBS: dict[str, Job] = {f"sike{name}": partial(generate, each) for name, each in SETS.items()}
