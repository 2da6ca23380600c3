"""One job for each parameter set, which writes the generated files of its folders."""

from dataclasses import dataclass
from functools import partial

from asmgen.field import kernels
from asmgen.sike import comb, small, sources, strategy
from asmgen.sike.comb import Comb
from asmgen.sike.parameters import SETS, Parameters
from asmgen.text import Job

FOLDER = "families/sike/generated"


@dataclass(frozen=True)
class Budget:
    """How an m4 folder spends its 64 KiB of flash."""

    combs: tuple[Comb, Comb]
    on_fp_mul: tuple[str, ...] = ()


BUDGETS = {
    "p434": Budget((Comb(tables=4, teeth=5), Comb(tables=4, teeth=5))),
    "p503": Budget((Comb(tables=3, teeth=5), Comb(tables=3, teeth=5))),
    "p610": Budget((Comb(tables=1, teeth=5), Comb(tables=1, teeth=5)), ("fp_sqr",)),
    "p751": Budget((Comb(tables=1, teeth=4), Comb(tables=1, teeth=4)), ("fp_sqr", "fp2_sqr")),
}
DEPTHS = {"p434": 9, "p503": 10, "p610": 10, "p751": 11}  # multiples on the stack at once


def tuned_files(
    parameters: Parameters, on_fp_mul: tuple[str, ...]
) -> tuple[dict[str, str], sources.Strategies]:
    """The field's kernels, and the files and strategies that follow from their cycles."""
    functions = kernels.functions(parameters.field, on_fp_mul)
    costs = strategy.costs(parameters.field, {name: f.cycles for name, f in functions.items()})
    strategies = (
        strategy.next_heights_within(parameters.ea // 2, costs[0], DEPTHS[parameters.name]),
        strategy.next_heights_within(parameters.eb, costs[1], DEPTHS[parameters.name]),
    )
    files = {
        "sike_field_m4.S": kernels.assembly(parameters.field, functions),
        "sike_params.h": sources.params_header(parameters, costs, strategies),
        "sike_constants.c": sources.constants(parameters, strategies),
    }
    return files, strategies


def generate(parameters: Parameters) -> dict[str, str]:
    budget = BUDGETS[parameters.name]
    files, strategies = tuned_files(parameters, budget.on_fp_mul)
    unrolled = kernels.functions(parameters.field, budget.on_fp_mul)
    files |= {
        "sike_field_m4small.S": small.assembly(parameters.field, unrolled),
        "api.h": sources.api_header(parameters),
        "sike_bases.c": sources.bases(parameters),
        "sike_comb_tables.c": comb.tables_file(
            parameters, budget.combs, strategy.first_descent(strategies[1])
        ),
    }
    return {f"{FOLDER}/{parameters.name}/{name}": text for name, text in files.items()}


JOBS: dict[str, Job] = {f"sike{name}": partial(generate, each) for name, each in SETS.items()}
