"""Test vectors, compared with those of the portable implementation on the host."""

import hashlib
from dataclasses import replace

from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.catalog import Folder, targets
from mupq.catalog.primitives import PRIMITIVES
from mupq.catalog.settings import REFERENCES
from mupq.checks.known_answers import compare_rounds, first_difference
from mupq.checks.verdict import Tally, Verdict
from mupq.errors import Failure
from mupq.platforms import Host
from mupq.rig import Rig
from mupq.rig.transcript import Round

SEED_BYTES = 128
USUAL_ROUNDS = {name: primitive.vector_rounds for name, primitive in PRIMITIVES.items()}
FIELDS = {name: primitive.vector_fields for name, primitive in PRIMITIVES.items()}


def _usual_rounds(rig: Rig, folder: Folder) -> int:
    """The messages to sign have 0, 1, 2, 4 and so on bytes, and must fit the board."""
    usual, longest = USUAL_ROUNDS[folder.primitive], rig.platform.target.longest_message
    return min(usual, longest.bit_length() + 1) if longest else usual


def agreed_text(
    rig: Rig, folder: Folder, count: int | None, seed: bytes | None
) -> tuple[str, Verdict]:
    """The text as pqm4's firmware prints it."""
    if not (reference := folder.reference()):
        names = ", ".join(REFERENCES)
        raise Failure(
            f"its reference is missing: {folder.scheme} has no folder called one of {names}"
        )
    cases = [] if seed is None else [seed.ljust(SEED_BYTES, b"\0")]
    job = Job(count or _usual_rounds(rig, folder), cases)
    config = Config(targets.HOST, common=rig.builder.config.common)
    host = replace(rig, platform=Host(), builder=Builder(config, rig.builder.warn))
    host = replace(host, waived=rig.waived_for(folder), keygen=not rig.uses_stored_key(folder))
    try:
        expected = [done.bare_lines for done in host.rounds(reference, "testvectors", job)]
    except Failure as failure:
        raise Failure(f"its reference, {reference}, fails on the host: {failure}") from None

    def compare(number: int, done: Round, then: str = "") -> None:
        lines = zip(FIELDS[folder.primitive], done.bare_lines, expected[number], strict=False)
        for name, ours, theirs in lines:
            if ours != theirs:
                values = bytes.fromhex(ours), bytes.fromhex(theirs)
                problem = first_difference(*values, str(reference))
                raise Failure(f"testvectors, round {number + 1}: {name} {problem}{then}")

    tally = Tally(job.rounds, compare_rounds(rig.rounds(folder, "testvectors", job), compare))
    text = "\n".join(line for lines in expected for line in lines)
    return text, tally.verdict(f"SHA3-256 {hashlib.sha3_256(text.encode()).hexdigest()}")
