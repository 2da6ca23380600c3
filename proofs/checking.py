"""Proves one claim of an image, and words a failure."""

import itertools

from mupq.build.image import Image
from proofs.claim import Claim, Proof
from proofs.errors import Unproved

SHOWN_INPUTS = 24


def _report(image: Image, proof: Proof | None, unproved: Unproved) -> str:
    lines = [str(unproved)]
    lines += [f"in {image.backtrace([unproved.address])[0]}"] if unproved.address else []
    if proof and unproved.inputs is not None:
        values = list(proof.described(unproved.inputs))
        if len(values) > SHOWN_INPUTS:
            lines.append(f"it fails for the inputs {[value for _, value in values]}")
        else:
            lines += ["it fails for", *(f"  {name} = {value:#x}" for name, value in values)]
    return "\n".join(lines)


def objection(image: Image, claim: Claim) -> str | None:
    """None if it is proved, in every case and with every alias."""
    cases: list[tuple[object, ...]] = [(case,) for case in claim.cases] or [()]
    for case, alias in itertools.product(cases, ("", *claim.aliases)):
        proof = None
        try:
            claim.state(proof := Proof(image, claim.function, alias), *case)
            proof.settle()
        except Unproved as unproved:
            setting = ", ".join([*(f"case {one}" for one in case), *filter(None, [alias])])
            return f"with {setting}: " * bool(setting) + _report(image, proof, unproved)
    return None
