"""Known answers that give each operation its inputs and random bytes, and so need no generator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mupq.catalog import Folder
from mupq.checks import messages, steps
from mupq.checks.known_answers import first_difference
from mupq.checks.steps import Step
from mupq.checks.verdict import Tally, Verdict
from mupq.errors import Failure
from mupq.rig import Rig
from mupq.rig.transcript import Round

FIXED_SIZES = ("pk", "sk", "ct", "ss")
# What excuses a folder that lacks an interface's functions. The others are of hashed messages.
WAIVERS = {
    "": "no_key_checks",
    messages.PURE: "no_context",
    messages.INTERNAL: "no_internal",
    messages.EXTERNAL_MU: "no_external_mu",
}

Values = Mapping[str, bytes]


@dataclass(frozen=True)
class Case:
    place: str  # in the file
    primitive: str
    values: Values
    plan: Callable[[Values], list[Step]]
    sizes: Mapping[str, int]  # which must be the scheme's
    parameter_set: str = ""  # if the file names it
    interface: str = ""  # of a signature
    key_seed: bytes = b""  # from which the folder makes the keys that the values lack


@dataclass(frozen=True)
class File:
    path: Path
    cases: list[Case]


def sizes_of(values: Values, names: tuple[str, ...] = FIXED_SIZES) -> dict[str, int]:
    return {name: len(values[name]) for name in names if name in values}


def only(values: Values, *names: str) -> dict[str, bytes]:
    return {name: values[name] for name in names}


def _message(interface: str, v: Values) -> tuple[str, dict[str, bytes]]:
    """The end of the operation's name, and what it takes."""
    if interface != messages.PURE:
        return "_mu", {"msg": messages.mu(interface, v)}
    return ("_ctx", only(v, "msg", "ctx")) if v.get("ctx") else ("", only(v, "msg"))


def signing(interface: str, v: Values) -> list[Step]:
    kind, given = _message(interface, v)
    coins, due = v.get("rnd", messages.NO_COINS), {"sm": v["signature"] + given["msg"]}
    return [Step(f"sign{kind}", given | only(v, "sk"), coins, due)]


def verifying(interface: str, is_valid: bool, v: Values) -> list[Step]:
    kind, given = _message(interface, v)
    given |= {"pk": v["pk"], "sm": v["signature"] + given["msg"]}
    return [Step(f"verify{kind}", given, is_valid=is_valid)]


def _misfit(case: Case, ours: Mapping[str, int]) -> str:
    for name, size in case.sizes.items():
        if size != ours[name]:
            return f"{case.place}: {name} has {size} bytes there and {ours[name]} in this scheme"
    return ""


def _of_our_set(file: File, folder: Folder, ours: Mapping[str, int]) -> list[Case]:
    """A case is for the folder's parameter set if one of its keys has that size, or if another case
    with the same label fits. So damage cannot pass for another set."""
    if not (alike := [case for case in file.cases if case.primitive == folder.primitive]):
        raise Failure(f"{file.path} is for another scheme, a {file.cases[0].primitive}")
    if not (fitting := [case for case in alike if case.sizes and not _misfit(case, ours)]):
        misfit = _misfit(alike[0], ours) or f"{alike[0].place}: no key has the scheme's size"
        raise Failure(f"{file.path}, {misfit}; the file is for another scheme, or is damaged")
    labels = {case.parameter_set for case in fitting}

    def is_ours(case: Case) -> bool:
        telling = {name: size for name, size in case.sizes.items() if name != "ss"}
        is_labelled = case.parameter_set in labels and (case.parameter_set or not telling)
        return bool(is_labelled or telling.items() & ours.items())

    chosen = list(filter(is_ours, alike))
    for case in chosen:
        if misfit := _misfit(case, ours):
            raise Failure(f"{file.path}, {misfit}; the file is damaged")
    return chosen


def _with_keys(rig: Rig, folder: Folder, cases: list[Case]) -> list[Case]:
    seeded = ([Step("keypair", coins=case.key_seed)] for case in cases if case.key_seed)
    keys = iter(list(steps.run(rig, folder, seeded)))
    return [
        replace(case, values={**case.values, **next(keys).fields}) if case.key_seed else case
        for case in cases
    ]


def _problem(step: Step, done: Round) -> str:
    numbers, fields = done.numbers, done.fields
    if bool(numbers["step accepted"]) != step.is_valid:
        return "refused a valid input" if step.is_valid else "accepted an input that is not valid"
    for name, due in step.due.items():
        if fields[name] != due:
            problem = f"gave a wrong {name}: it {first_difference(fields[name], due, 'the file')}"
            if (drawn := numbers["step drew"]) < (coins := len(step.coins or b"")):
                problem += f"; it drew {drawn} of the case's {coins} random bytes"
            return problem
    return ""


def _waiver(case: Case, chain: list[Step], offer: steps.Offer) -> str:
    """That would excuse the case, if the folder cannot run it."""
    if any(step.operation not in offer.operations for step in chain):
        return WAIVERS.get(case.interface, "no_prehash")
    if any(len(step.given.get("msg", b"")) > offer.sizes.get("msg", 0) for step in chain):
        return "no_long_messages"
    return ""


def _has_no_place(step: Step, ours: Mapping[str, int]) -> bool:
    """A function takes no length with a key or a detached signature, so its type refuses others."""
    sizes = sizes_of(step.given, ("pk", "sk"))
    if "sm" in step.given:
        size = len(step.given["sm"]) - len(step.given["msg"])
        if step.operation == "verify_mu" or size > ours["signature"]:
            sizes["signature"] = size
    return not step.is_valid and not sizes.items() <= ours.items()


def check(rig: Rig, folder: Folder, file: File) -> Verdict:
    offer = steps.offer(rig, folder)
    cases = _with_keys(rig, folder, _of_our_set(file, folder, offer.sizes))
    tally, taken, by_length = Tally(len(cases)), [], 0
    for case in cases:
        chain = case.plan(case.values)
        if waiver := _waiver(case, chain, offer):
            tally.left_out[waiver] += 1
        elif any(_has_no_place(step, offer.sizes) for step in chain):
            by_length += 1
        else:
            taken.append((case, chain))
    rounds = steps.run(rig, folder, (chain for _, chain in taken))
    for case, chain in taken:
        for step in chain:
            try:
                problem = _problem(step, next(rounds))
            except Failure as failure:
                failure.args = (f"{file.path}, {case.place}: {failure}",)
                raise
            if problem:
                raise Failure(f"{file.path}, {case.place}: {step.operation} {problem}")
    if not taken and tally.left_out.keys() <= rig.waived_for(folder):
        raise Failure(f"no case of {file.path} could be checked")
    tally.checked = len(taken) + by_length
    words = f"{tally.checked} known answers of {file.path.name}"
    if others := len(file.cases) - len(cases):
        words += f", {others} for other parameter sets"
    if by_length:
        words += f"\n{by_length} of them are invalid by their length alone, and so made no call"
    return tally.verdict(words)
