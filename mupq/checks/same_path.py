"""Constant time under an emulator: every secret must take the same blocks in the same order."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.checks.verdict import Verdict
from mupq.errors import Failure, Leaks
from mupq.rig import Rig, emulation
from mupq.rig.emulation import RANDOM, Block

ROUNDS, KEYS = 16, 4  # a stored key is replaced by so many others
PUBLIC = ("verify",)
ADVICE = "this check treats all data as secret; to exempt a function, list it in variable-time.toml"
REFUSAL = "decaps, where it refuses"
SCOPE = "branches only"
BLIND = "it does not see addresses, or the time of a division"


def _jobs(rig: Rig, folder: Folder, rounds: int | None) -> Iterator[Job]:
    job = Job(ind_cca=folder.about().ind_cca)
    if not rig.uses_stored_key(folder):
        yield replace(job, rounds=max(rounds or ROUNDS, 2))
        return
    for done in list(rig.rounds(folder, "kat", Job(max(rounds or KEYS, 2)))):
        yield replace(job, stored_key=(done.fields["pk"], done.fields["sk"]))


def _runs(rig: Rig, folder: Folder, job: Job) -> Iterator[tuple[str, emulation.Trace]]:
    """Each with the name of the runs that must take its path. A refusal is public, so it may differ
    from a success, but a refused ciphertext must not show why. A peer's calls have their own
    name, since they have other buffers, whose alignment the C library branches on."""
    rounds, traces = emulation.logged(rig, folder, "paths", job)
    calls = (call for done in rounds for call in done.calls)
    ends = (line for done in rounds for line in done.lines if line in ("@accepted", "@refused"))
    for operation, end, trace in zip(calls, ends, traces, strict=True):
        if operation in PUBLIC or (operation.startswith("keypair") and job.stored_key):
            continue
        if end == "@accepted":
            yield operation, trace
        elif operation == "decaps":
            yield REFUSAL, trace


def _without_retries(path: list[Block]) -> list[Block]:
    """Leaves out what lies between two draws from one place, as in rejection sampling."""
    kept: list[Block] = []
    draws: dict[int, int] = {}  # by the block that calls: the length of the path until then
    for block in path:
        kept.append(block)
        if block.function == RANDOM and len(kept) > 1:
            length = draws.setdefault(kept[-2].returns_to or kept[-2].start, len(kept))
            del kept[length:]
            draws = {place: at for place, at in draws.items() if at <= length}
    return kept


def _compare(operation: str, path: list[Block], other: list[Block]) -> None:
    for k, (a, b) in enumerate(itertools.zip_longest(path, other)):
        if not (a and b and a.start == b.start):
            before = path[k - 1]
            raise Leaks(
                f"it is not constant time:\n{operation}: two runs diverge after the block at "
                f"{before.start:#x} in {before.function}\n{ADVICE}"
            )


def check(rig: Rig, folder: Folder, rounds: int | None = None) -> Verdict:
    """Runs that draw equally often must agree throughout, and the others but for their retries."""
    declared, compared = folder.variable_time(), Counter[str]()
    by_draws: dict[tuple[str, int], list[Block]] = {}
    shortened: dict[str, list[Block]] = {}
    for job in _jobs(rig, folder, rounds):
        for operation, trace in _runs(rig, folder, job):
            path = list(trace.outside({RANDOM, *declared}))
            draws = sum(block.function == RANDOM for block in path)
            other, short = by_draws.setdefault((operation, draws), path), _without_retries(path)
            _compare(operation, path, other)
            _compare(operation, short, shortened.setdefault(operation, short))
            compared[operation] += other is not path
    del compared[REFUSAL]  # there need be none
    if lone := [operation for operation, count in compared.items() if not count]:
        raise Failure(
            f"no two runs of {lone[0]} drew random bytes equally often, so none could be "
            "compared; use a larger -i"
        )
    lines = [f"the same path in {min(compared.values()) + 1} runs or more; {SCOPE}", BLIND]
    lines += [f"declared variable-time: {name}: {why}" for name, why in declared.items()]
    return Verdict("\n".join(lines))
