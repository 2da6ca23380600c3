"""Checks that a sound scheme may be unable to meet. Each is waived by its name alone."""

import re
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Waiver:
    flag: int  # of the job, as in common/harness/harness.h
    failure: str  # a pattern for the message of the check that it waives
    reason: str


WAIVERS = {
    "malleable": Waiver(
        1 << 5, r"accepted a signature with one bit changed", "the scheme is malleable by design"
    ),
    "fixed_key": Waiver(1 << 6, r"^keypair gave the same", "the folder holds one fixed key"),
    "ignore_return": Waiver(
        1 << 7, r"^(?!verify)\w+ returned -?\d+$", "the return value should be ignored, as in pqm4"
    ),
    "keeps_state": Waiver(
        1 << 8,
        r"gave another shared secret|derived different|^verify returned|gave another message than",
        "the folder keeps data in static memory between calls on purpose",
    ),
    "unchecked_length": Waiver(
        1 << 9, r"signed message cut short", "its callers check the length themselves"
    ),
    "other_answers": Waiver(
        0,
        r"^the known answers differ",
        "it implements another version, or draws its random bytes differently",
    ),
}


def advice(cause: str, place: str, refreshed: bool, waived: Collection[str]) -> str:
    """A line that names the setting with which a run would go on, or nothing."""
    for name, waiver in WAIVERS.items():
        applies = name not in waived and (refreshed or name != "keeps_state")
        if applies and any(re.search(waiver.failure, text) for text in (cause, place)):
            return f"\nif {waiver.reason}, put `{name} = true` in scheme.toml or use --waive {name}"
    return ""


def verdict(waived: Collection[str]) -> str:
    return f"waived: {', '.join(name for name in WAIVERS if name in waived)}" if waived else ""
