"""Known answers that give each operation its inputs and random bytes, and so need no generator."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mupq.catalog import Folder
from mupq.checks import rsp, steps
from mupq.checks.known_answers import first_difference
from mupq.checks.steps import Step
from mupq.errors import Failure
from mupq.rig import Rig
from mupq.rig.transcript import Round

NO_COINS = bytes(32)  # FIPS 204's deterministic signing
FIXED_SIZES = ("pk", "sk", "ct", "ss")
WITH_CONTEXT = "with a context"


@dataclass(frozen=True)
class Case:
    place: str  # in the file
    steps: list[Step] = field(default_factory=list)
    left_out: str = ""  # describes the case, or its part, that NIST's API cannot take
    sizes: Mapping[str, int] = field(default_factory=dict)  # tell its parameter set


@dataclass(frozen=True)
class File:
    path: Path
    primitive: str
    cases: list[Case]


def sizes_of(values: Mapping[str, bytes]) -> dict[str, int]:
    return {name: len(values[name]) for name in FIXED_SIZES if name in values}


def only(values: Mapping[str, bytes], *names: str) -> dict[str, bytes]:
    return {name: values[name] for name in names}


def _case(record: rsp.Record, primitive: str) -> Case:
    v = {name: one.value for name, one in record.items() if name not in rsp.NUMBERS}
    key_coins = b"".join(v.get(name, b"") for name in ("d", "z", "xi"))
    chain, left_out = [Step("keypair", {}, key_coins, only(v, "pk", "sk"))], ""
    if primitive == "crypto_kem":
        chain += [Step("encaps", {}, v["msg"], only(v, "ct", "ss"))]
        chain += [Step("decaps", due=only(v, "ss"))]
        if "ct_n" in v and "ss_n" in v:
            chain += [Step("decaps", {"ct": v["ct_n"]}, due={"ss": v["ss_n"]})]
    elif v.get("ctx"):
        left_out = f"signatures {WITH_CONTEXT}, of which only the key pair was checked"
    else:
        chain += [Step("sign", only(v, "msg"), v.get("rng", NO_COINS), only(v, "sm"))]
        chain += [Step("verify")]
    place = f"line {record['count'].line} (count = {record['count'].text})"
    return Case(place, chain, left_out, sizes_of(v))


def from_rsp(file: rsp.File) -> File:
    return File(file.path, file.primitive, [_case(r, file.primitive) for r in file.records])


def _problem(step: Step, done: Round) -> str:
    numbers, fields = done.numbers, done.fields
    if bool(numbers["step accepted"]) != step.is_valid:
        return "refused a valid input" if step.is_valid else "accepted an input that is not valid"
    for name, due in step.due.items():
        if fields[name] != due:
            drawn, coins = numbers["step drew"], len(step.coins or b"")
            hint = f"; it drew {drawn} of the case's {coins} random bytes" * (drawn < coins)
            return (
                f"gave a wrong {name}: it {first_difference(fields[name], due, 'the file')}{hint}"
            )
    return ""


def _fitting(rig: Rig, folder: Folder, file: File) -> list[Case]:
    if file.primitive != folder.primitive:
        raise Failure(f"{file.path} is for another scheme, a {file.primitive}")
    ours = steps.buffer_sizes(rig, folder)
    fitting = [case for case in file.cases if case.sizes.items() <= ours.items()]
    if not fitting:
        first = file.cases[0]
        name, size = next(item for item in first.sizes.items() if item not in ours.items())
        raise Failure(
            f"{file.path}, {first.place}: {name} has {size} bytes there and {ours[name]} in this "
            "scheme; the file is for another scheme"
        )
    return fitting


def _left_out(cases: list[Case]) -> str:
    counts = Counter(case.left_out for case in cases if case.left_out)
    return "".join(f"\nNIST's API cannot take {n} {what}" for what, n in counts.items())


def check(rig: Rig, folder: Folder, file: File) -> str:
    fitting = _fitting(rig, folder, file)
    if not (taken := [case for case in fitting if case.steps]):
        raise Failure(f"no case of {file.path} could be checked{_left_out(fitting)}")
    rounds = steps.run(rig, folder, (case.steps for case in taken))
    for case in taken:
        for step in case.steps:
            try:
                problem = _problem(step, next(rounds))
            except Failure as failure:
                raise type(failure)(f"{file.path}, {case.place}: {failure}") from None
            if problem:
                raise Failure(f"{file.path}, {case.place}: {step.operation} {problem}")
    whole, others = sum(not case.left_out for case in taken), len(file.cases) - len(fitting)
    said = [f"{whole} known answers of {file.path.name}"]
    said += [f"{len(taken) - whole} checked in part"] * (whole < len(taken))
    said += [f"{len(fitting) - len(taken)} not checked"] * (len(taken) < len(fitting))
    said += [f"{others} for other parameter sets"] * bool(others)
    return ", ".join(said) + _left_out(fitting)
