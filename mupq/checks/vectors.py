"""Test vectors, compared with those of the portable implementation on the host."""

import hashlib
from dataclasses import replace

from mupq import targets
from mupq.build import Builder, Config
from mupq.catalog import REFERENCES, Folder
from mupq.checks.known_answers import first_difference
from mupq.errors import Failure
from mupq.job import Job
from mupq.platforms import Host
from mupq.primitives import PRIMITIVES
from mupq.rig import Rig

SEED_BYTES = 128
USUAL_ROUNDS = {name: primitive.vector_rounds for name, primitive in PRIMITIVES.items()}
FIELDS = {name: primitive.vector_fields for name, primitive in PRIMITIVES.items()}


def agreed_text(rig: Rig, folder: Folder, count: int | None, seed: bytes | None) -> str:
    """The text as pqm4's firmware prints it."""
    if not (reference := folder.reference()):
        names = ", ".join(REFERENCES)
        raise Failure(
            f"its reference is missing: {folder.scheme} has no folder called one of {names}"
        )
    cases = [] if seed is None else [seed.ljust(SEED_BYTES, b"\0")]
    job = Job(count or USUAL_ROUNDS[folder.primitive], cases)
    host = replace(rig, platform=Host(), builder=Builder(Config(targets.HOST), rig.builder.warn))
    try:
        expected = [done.bare_lines for done in host.rounds(reference, "testvectors", job)]
    except Failure as failure:
        raise Failure(f"its reference, {reference}, fails on the host: {failure}") from None
    for number, done in enumerate(rig.rounds(folder, "testvectors", job)):
        lines = zip(FIELDS[folder.primitive], done.bare_lines, expected[number], strict=False)
        for name, ours, theirs in lines:
            if ours != theirs:
                problem = first_difference(
                    bytes.fromhex(ours), bytes.fromhex(theirs), str(reference)
                )
                raise Failure(f"testvectors, round {number + 1}: {name} {problem}")
    return "\n".join(line for lines in expected for line in lines)


def digest(text: str) -> str:
    return hashlib.sha3_256(text.encode()).hexdigest()
