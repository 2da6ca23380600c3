"""Constant time under an emulator: every secret must take the same blocks in the same order."""

import itertools
from collections.abc import Iterator

from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.errors import Failure, Leaks
from mupq.rig import Rig, emulation

ROUNDS, KEYS = 16, 4  # a stored key is replaced by so many others
PUBLIC = ("verify",)
ADVICE = "this check treats all data as secret; to exempt a function, list it in variable-time.toml"
BLIND = "it does not see addresses, or the time of a division"


def _runs(rig: Rig, folder: Folder, rounds: int | None) -> Iterator[tuple[str, emulation.Trace]]:
    if not rig.uses_stored_key(folder):
        yield from emulation.traces(rig, folder, Job(max(rounds or ROUNDS, 2)))
        return
    for done in list(rig.rounds(folder, "kat", Job(max(rounds or KEYS, 2)))):
        key = done.fields["pk"], done.fields["sk"]
        yield from emulation.traces(rig, folder, Job(stored_key=key))


def check(rig: Rig, folder: Folder, rounds: int | None = None) -> str:
    """Runs that draw more often, as after a rejection, are compared among themselves."""
    declared = folder.variable_time()
    first: dict[tuple[str, int], list[emulation.Block]] = {}
    compared = dict[str, int]()
    for operation, trace in _runs(rig, folder, rounds):
        if operation in PUBLIC:
            continue
        path = list(trace.outside({emulation.RANDOM, *declared}))
        draws = sum(block.function == emulation.RANDOM for block in path)
        other = first.setdefault((operation, draws), path)
        compared[operation] = compared.get(operation, 0) + (other is not path)
        for k, (a, b) in enumerate(itertools.zip_longest(path, other)):
            if not (a and b and a.start == b.start):
                before = path[k - 1]
                raise Leaks(
                    f"it is not constant time:\n{operation}: two runs diverge after the block at "
                    f"{before.start:#x} in {before.function}\n{ADVICE}"
                )
    if lone := [operation for operation, count in compared.items() if not count]:
        raise Failure(
            f"no two runs of {lone[0]} drew random bytes equally often, so none could be "
            "compared; use a larger -i"
        )
    reasons = "".join(f"\ndeclared variable-time: {name}: {why}" for name, why in declared.items())
    return f"the same path in {min(compared.values()) + 1} runs or more\n{BLIND}{reasons}"
