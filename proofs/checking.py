"""Proves one claim of an image, and words a failure."""

import itertools

from mupq.build.image import Image
from proofs.definition import Claim, registered
from proofs.errors import Unproved
from proofs.proof import Proof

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
            with registered() as inner:
                claim.state(proof := Proof(image, claim.function, alias), *case)
            if inner:
                raise Unproved(f"it defines a claim about {inner[0].function}; move that out of it")
            if left := set(claim.covers) - proof.called_first:
                raise Unproved(f"it is said to cover {min(left)}, but does not call it first")
            proof.settle()
        except Unproved as unproved:
            setting = ", ".join([*(f"case {one}" for one in case), *filter(None, [alias])])
            report = _report(image, proof, unproved)
            return f"with {setting}: {report}" if setting else report
    return None
