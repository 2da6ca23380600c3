"""ACVP's JSON files for ML-KEM and ML-DSA."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from mupq.checks import rsp, steps
from mupq.checks.explicit import NO_COINS, WITH_CONTEXT, Case, File, only, sizes_of
from mupq.checks.steps import Step
from mupq.errors import UsageError

MODES = {
    "ML-KEM": ("crypto_kem", ("keyGen", "encapDecap")),
    "ML-DSA": ("crypto_sign", ("keyGen", "sigGen", "sigVer")),
}
OUR_NAMES = {"ek": "pk", "dk": "sk", "c": "ct", "k": "ss", "message": "msg"}
HEXADECIMAL = (*OUR_NAMES, "pk", "sk", "d", "z", "m", "seed", "rnd", "signature", "context")
HALVES = "prompt", "expectedResults"  # the names of a test's two files

Fields = dict[str, Any]


class _Document(msgspec.Struct, rename="camel"):
    algorithm: str = ""
    mode: str = ""
    test_groups: list[Fields] = []


def _document(path: Path) -> _Document:
    try:
        content = json.loads(rsp.content_of(path))
        # A server sends a list, whose first member is the protocol's version.
        last = content[-1] if isinstance(content, list) and content else content
        return msgspec.convert(last, _Document)
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{path}, line {error.lineno}: {error.msg}; is the file cut short?"
        ) from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not an ACVP file: {error}") from None


def _tests(document: _Document) -> Iterator[tuple[str, Fields]]:
    """Each with what its group says of it."""
    for group in document.test_groups:
        for test in msgspec.convert(group.get("tests", []), list[Fields]):
            yield f"tgId {group.get('tgId')}, tcId {test.get('tcId')}", group | test


def _other_half(path: Path) -> Path | None:
    for one, other in (HALVES, HALVES[::-1]):
        if one in path.name and (half := path.with_name(path.name.replace(one, other))).is_file():
            return half
    return None


def _beyond_the_api(test: Fields, values: Mapping[str, bytes]) -> str:
    reasons = {
        "key checks": str(test.get("function")).endswith("KeyCheck"),
        "cases of an external mu": test.get("externalMu"),
        "cases of the internal interface": "msg" in values
        and test.get("signatureInterface") != "external",
        "cases of a hashed message": test.get("preHash") == "preHash",
        f"cases {WITH_CONTEXT}": values.get("context"),
        f"messages of over {steps.LONGEST_MESSAGE} bytes": len(values.get("msg", b""))
        > steps.LONGEST_MESSAGE,
    }
    return next((reason for reason, holds in reasons.items() if holds), "")


def _step(mode: str, test: Fields, v: Mapping[str, bytes]) -> Step:
    if mode == "keyGen":
        coins = v["seed"] if "seed" in v else v["d"] + v["z"]
        return Step("keypair", {}, coins, only(v, "pk", "sk"))
    if mode == "sigGen":
        signed = {"sm": v["signature"] + v["msg"]}
        return Step("sign", only(v, "sk", "msg"), v.get("rnd", NO_COINS), signed)
    if mode == "sigVer":
        given = only(v, "pk", "msg") | {"sm": v["signature"] + v["msg"]}
        return Step("verify", given, is_valid=test["testPassed"] is True)
    if test["function"] == "encapsulation":
        return Step("encaps", only(v, "pk"), v["m"], only(v, "ct", "ss"))
    return Step("decaps", only(v, "sk", "ct"), due=only(v, "ss"))


def _case(path: Path, mode: str, place: str, test: Fields) -> Case:
    values = {}
    for name in filter(test.get, HEXADECIMAL):
        try:
            values[OUR_NAMES.get(name, name)] = bytes.fromhex(test[name])
        except (TypeError, ValueError):
            raise UsageError(f"{path}, {place}: {name} is not hexadecimal") from None
    values |= {"msg": b""} if test.get("message") == "" else {}
    if reason := _beyond_the_api(test, values):
        return Case(place, [], reason, sizes_of(values))
    try:
        return Case(place, [_step(mode, test, values)], "", sizes_of(values))
    except KeyError:
        raise UsageError(
            f"{path}, {place}: an input or a result is missing; give internalProjection.json, "
            f"or keep {HALVES[0]}.json and {HALVES[1]}.json side by side"
        ) from None


def read(path: Path) -> File:
    document, half = _document(path), _other_half(path)
    other = _document(half) if half else _Document()
    algorithm, mode = document.algorithm or other.algorithm, document.mode or other.mode
    primitive, modes = MODES.get(algorithm, ("", ()))
    if mode not in modes:
        what = f"ACVP's {algorithm[:30]} {mode[:30]}" if algorithm else "JSON other than ACVP's"
        raise UsageError(f"{path}: {what} is not supported; only ML-KEM and ML-DSA are")
    try:
        rest = dict(_tests(other))
        tests = [(place, test | rest.get(place, {})) for place, test in _tests(document)]
    except msgspec.ValidationError as error:
        raise UsageError(f"{path} is not an ACVP file: in tests, {error}") from None
    if not 0 < len(tests) <= rsp.MOST_RECORDS:
        raise UsageError(f"{path} has {len(tests)} tests; it must have 1 to {rsp.MOST_RECORDS}")
    return File(path, primitive, [_case(path, mode, *test) for test in tests])
