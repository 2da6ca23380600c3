"""Records of a known-answer file, from either of the generators that such files are made with."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence

from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.catalog.primitives import PRIMITIVES
from mupq.checks import steps
from mupq.checks.rsp import SEED_BYTES
from mupq.checks.steps import Step
from mupq.errors import Failure
from mupq.rig import Rig
from mupq.rig.transcript import Round

AT_ONCE = 100  # records in flash; with the longest messages they take 330 KiB
SHAKE_COINS = 16 << 10  # the most that a folder may draw for one record


def _shake(seed: bytes, size: int) -> bytes:
    return hashlib.shake_256(seed + b"\x01").digest(size)


def _official_shake_cases(count: int, has_message: bool) -> list[bytes]:
    sizes = [SEED_BYTES + (33 * (k + 1) if has_message else 0) for k in range(count)]
    stream = _shake(bytes(range(SEED_BYTES)), sum(sizes))
    ends = itertools.accumulate(sizes)
    return [stream[end - size : end] for size, end in zip(sizes, ends, strict=True)]


def _shake_records(rig: Rig, folder: Folder, cases: Sequence[bytes] | int) -> Iterator[Round]:
    """The stream does not depend on how it is drawn, so the host can make it."""
    primitive = PRIMITIVES[folder.primitive]
    has_message = "msg" in primitive.known_answer_fields
    given = _official_shake_cases(cases, has_message) if isinstance(cases, int) else cases
    # One step of a key exchange is the whole of it.
    first, *later = list(primitive.operations)[: 1 if primitive.reply == "pk" else None]

    def chain(case: bytes) -> list[Step]:
        message = {"msg": case[SEED_BYTES:]} if has_message else {}
        return [Step(first, message, _shake(case[:SEED_BYTES], SHAKE_COINS)), *map(Step, later)]

    rounds = steps.run(rig, folder, map(chain, given))
    for case in given:
        record = Round([f"seed = {case[:SEED_BYTES].hex()}"])
        if has_message:
            record.lines.append(f"msg = {case[SEED_BYTES:].hex()}")
        for operation, done in zip([first, *later], rounds, strict=False):
            before = record.fields
            agrees = all(before.get(name, value) == value for name, value in done.fields.items())
            if not (agrees and done.numbers["step accepted"]):
                raise Failure(f"{operation} rejected or contradicted an earlier operation's output")
            record.lines += done.lines
        yield record


def records(
    rig: Rig,
    folder: Folder,
    generator: str,
    cases: Sequence[bytes] | int,
    clock_mhz: float | None = None,
) -> Iterator[Round]:
    """Each case is a seed and then any message. A number asks for that many official ones."""
    if generator == "shake256":
        yield from _shake_records(rig, folder, cases)
    elif isinstance(cases, int):
        yield from rig.rounds(folder, "kat", Job(cases, clock_mhz=clock_mhz))
    else:
        for start in range(0, len(cases), AT_ONCE):
            batch = cases[start : start + AT_ONCE]
            yield from rig.rounds(folder, "kat", Job(len(batch), batch))
