"""Proves one claim of an image, and words a failure."""

import gc
from dataclasses import dataclass
from pathlib import Path

from mupq.build.image import Image
from proofs.code import Code
from proofs.definition import Claim, registered
from proofs.errors import Unproved
from proofs.proof import Proof
from proofs.reuse import Record
from proofs.run import Run

SHOWN_INPUTS = 24


@dataclass(frozen=True)
class Verdict:
    objection: str | None = None
    is_reused: bool = False


def _report(image: Image, run: Run | None, unproved: Unproved) -> str:
    lines = [str(unproved)]
    lines += [f"in {image.backtrace([unproved.address])[0]}"] if unproved.address else []
    if run and unproved.inputs is not None:
        values = list(run.described(unproved.inputs))
        if len(values) > SHOWN_INPUTS:
            lines.append(f"it fails for the inputs {[value for _, value in values]}")
        else:
            lines += ["it fails for", *(f"  {name} = {value:#x}" for name, value in values)]
    return "\n".join(lines)


def _stated(claim: Claim, case: tuple[object, ...]) -> Proof:
    with registered() as inner:
        claim.state(proof := Proof(), *case)
    if inner:
        raise Unproved(f"it defines a claim about {inner[0].function}; move that out of it")
    return proof


def _case(image: Image, claim: Claim, case: tuple[object, ...], kept: Path | None) -> Verdict:
    run, alias, code = None, "", Code(image)
    try:
        proof, record = _stated(claim, case), None
        if kept:
            statement = proof.digest(), claim.aliases, claim.covers
            if (record := Record(kept, image, claim.function, statement)).is_proved():
                return Verdict(is_reused=True)
        for alias in ("", *claim.aliases):
            proof.play(run := Run(code, claim.function, alias, proof.is_bitwise))
            for name in claim.covers:
                if name not in image.symbols or code.address(name) not in run.machine.reached:
                    raise Unproved(f"it is said to cover {name}, but does not run it")
            run.settle()
    except Unproved as unproved:
        setting = ", ".join([*(f"case {one}" for one in case), *filter(None, [alias])])
        report = _report(image, run, unproved)
        return Verdict(f"with {setting}: {report}" if setting else report)
    if record:
        record.keep(code)
    return Verdict()


def verdict(image: Image, claim: Claim, kept: Path | None = None) -> Verdict:
    """In every case and with every alias. `kept` is a directory of earlier proofs."""
    cases: list[tuple[object, ...]] = [(case,) for case in claim.cases] or [()]
    is_reused = True
    gc.disable()  # a run makes millions of objects that last, and next to no cycles
    try:
        for case in cases:
            if (found := _case(image, claim, case, kept)).objection is not None:
                return found
            is_reused &= found.is_reused
    finally:
        gc.enable()
    return Verdict(is_reused=is_reused)


def objection(image: Image, claim: Claim) -> str | None:
    """None if it is proved afresh."""
    return verdict(image, claim).objection
