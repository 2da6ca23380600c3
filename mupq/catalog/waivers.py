"""Checks that a sound scheme may be unable to meet, or to run. Each is waived by its name alone."""

import re
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Waiver:
    flag: int  # of the job, as in common/harness/harness.h
    failure: str  # a pattern for the message of the check that it waives
    reason: str
    part: str = ""  # what a check leaves out, if it is that which this excuses


def _without(part: str, reason: str) -> Waiver:
    return Waiver(0, r"(?!)", reason, part)


_NO_MU = "the folder need not have crypto_sign_mu and crypto_sign_verify_mu"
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
        r"gave another (shared|message)|derived different|^verify returned|earlier call",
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
    "no_digests": _without("official answers", "nobody has published their digests"),
    "no_context": _without("cases with a context", "the folder need not have the _ctx functions"),
    "no_prehash": _without("cases of a hashed message", _NO_MU),
    "no_external_mu": _without("cases of an external mu", _NO_MU),
    "no_internal": _without("cases of the internal interface", _NO_MU),
    "no_key_checks": _without("key checks", "the folder need not have crypto_kem_check_pk and _sk"),
    "no_long_messages": _without("messages too long for this platform", "the others are enough"),
}


def cure(name: str) -> str:
    return f"\nif {WAIVERS[name].reason}, put `{name} = true` in scheme.toml or use --waive {name}"


def advice(cause: str, place: str, refreshed: bool, waived: Collection[str]) -> str:
    """A line that names the setting with which a run would go on, or nothing."""
    for name, waiver in WAIVERS.items():
        applies = name not in waived and (refreshed or name != "keeps_state")
        if applies and any(re.search(waiver.failure, text) for text in (cause, place)):
            return cure(name)
    return ""


def verdict(waived: Collection[str]) -> str:
    return f"waived: {', '.join(name for name in WAIVERS if name in waived)}" if waived else ""
