"""ACVP's JSON files for FIPS 203 and FIPS 204."""

import functools
import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import msgspec

from mupq.checks import explicit, messages, rsp
from mupq.checks.explicit import Case, File, Values, only, sizes_of
from mupq.checks.steps import Step
from mupq.errors import UsageError

OUR_NAMES = {"ek": "pk", "dk": "sk", "c": "ct", "k": "ss", "message": "msg", "context": "ctx"}
FIXED = {"d": 32, "z": 32, "m": 32, "seed": 32, "rnd": 32, "mu": 64}  # bytes
HEXADECIMAL = (*OUR_NAMES, *FIXED, "pk", "sk", "signature")
KEY_CHECKS = {"encapsulationKeyCheck": "pk", "decapsulationKeyCheck": "sk"}
HALVES = "prompt", "expectedResults"  # the names of a test's two files
MISSING = (
    f"is missing; give internalProjection.json, or keep {HALVES[0]}.json and {HALVES[1]}.json "
    "side by side"
)

Fields = dict[str, Any]
Plan = Callable[[Values], list[Step]]


class _VectorSet(msgspec.Struct, rename="camel"):
    algorithm: str = ""
    mode: str = ""
    test_groups: list[Fields] | None = None


def _each_once(pairs: list[tuple[str, Any]]) -> Fields:
    if len(fields := dict(pairs)) < len(pairs):
        ((name, _),) = Counter(name for name, _ in pairs).most_common(1)
        raise ValueError(f"an object has {name[:30]} twice")
    return fields


def _vector_sets(path: Path) -> list[_VectorSet]:
    try:
        content = json.loads(rsp.content_of(path), object_pairs_hook=_each_once)
        # A server sends a list, whose first member is the protocol's version.
        sets = msgspec.convert(
            content if isinstance(content, list) else [content], list[_VectorSet]
        )
    except json.JSONDecodeError as error:
        raise UsageError(
            f"{path}, line {error.lineno}: {error.msg}; it is not JSON, or is cut short"
        ) from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not an ACVP file: {error}") from None
    return [one for one in sets if one.test_groups is not None]


def _each_test(vectors: _VectorSet) -> Iterator[Fields]:
    """With what its group and its set say of it."""
    about = {"algorithm": vectors.algorithm, "mode": vectors.mode}
    for group in vectors.test_groups or ():
        for test in msgspec.convert(group.get("tests"), list[Fields]):
            fields = {name: text for name, text in about.items() if text} | group | test
            yield {name: value for name, value in fields.items() if value is not None}


def _tests(path: Path) -> dict[str, Fields]:
    """By their places."""
    tests: dict[str, Fields] = {}
    for number, vectors in enumerate(sets := _vector_sets(path), 1):
        try:
            for test in _each_test(vectors):
                place = f"tgId {test.get('tgId')}, tcId {test.get('tcId')}"
                place = f"vector set {number}, {place}" if len(sets) > 1 else place
                if tests.setdefault(place, test) is not test:
                    raise UsageError(f"{path}, {place}: two tests have these numbers")
        except msgspec.ValidationError as error:
            raise UsageError(f"{path} is not an ACVP file: in tests, {error}") from None
    return tests


def _other_half(path: Path) -> Path | None:
    for one, other in (HALVES, HALVES[::-1]):
        if one in path.name and (half := path.with_name(path.name.replace(one, other))).is_file():
            return half
    return None


def _choice(test: Fields, name: str, choices: Collection[str], usual: str = "") -> str:
    """In any letter case, and whether or not JSON quotes it."""
    given = str(test.get(name, usual) if usual else test[name]).strip()
    for choice in choices:
        if choice.lower() == given.lower():
            return choice
    raise ValueError(f"{name} is {given[:30]!r}, and only {', '.join(choices)} are supported")


def _is_true(test: Fields, name: str, usual: str = "") -> bool:
    return _choice(test, name, ("true", "false", "1", "0"), usual) in ("true", "1")


def _values(test: Fields) -> dict[str, bytes]:
    values = {}
    for name, text in test.items():
        if name not in HEXADECIMAL:
            if isinstance(text, str) and re.fullmatch(r"[0-9A-Fa-f]{16,}", text):
                what = f"{test.get('algorithm', '')} {test.get('mode', '')}"[:60]
                raise ValueError(f"ACVP's {what} is not supported: it has a field {name[:30]}")
        elif text != "" or name == "message":
            try:
                value = values[OUR_NAMES.get(name, name)] = bytes.fromhex(text)
            except (TypeError, ValueError):
                raise ValueError(f"{name} is not hexadecimal; the file is damaged") from None
            if len(value) != FIXED.get(name, len(value)):
                raise ValueError(f"{name} has {len(value)} bytes, not {FIXED[name]}")
    if len(values.get("ctx", b"")) > messages.LONGEST_CONTEXT:
        raise ValueError(f"context is longer than {messages.LONGEST_CONTEXT} bytes")
    return values


def _interface(test: Fields) -> str:
    """Files from before the standard had two interfaces are for the internal one."""
    usual = "external" if "context" in test or "hashAlg" in test else "internal"
    if _choice(test, "signatureInterface", ("external", "internal"), usual) == "internal":
        has_mu = _is_true(test, "externalMu", str("message" not in test))
        return messages.EXTERNAL_MU if has_mu else messages.INTERNAL
    usual = "pure" if test.get("hashAlg", "none") == "none" else "preHash"
    if _choice(test, "preHash", ("pure", "preHash", "none"), usual) == "preHash":
        return _choice(test, "hashAlg", messages.HASHES)
    return messages.PURE


def _seed(v: Values) -> bytes:
    return v["seed"] if "seed" in v else v["d"] + v["z"]


def _keypair(v: Values) -> list[Step]:
    return [Step("keypair", {}, _seed(v), only(v, "pk", "sk"))]


def _encapsulation(v: Values) -> list[Step]:
    return [Step("encaps", only(v, "pk"), v["m"], only(v, "ct", "ss"))]


def _decapsulation(v: Values) -> list[Step]:
    return [Step("decaps", only(v, "sk", "ct"), due=only(v, "ss"))]


def _key_check(key: str, is_valid: bool, v: Values) -> list[Step]:
    return [Step(f"check_{key}", only(v, key), is_valid=is_valid)]


def _case(place: str, test: Fields) -> Case:
    """An input that must be refused may have any size."""
    v = _values(test)
    mode = _choice(test, "mode", ("keyGen", "encapDecap", "sigGen", "sigVer"))
    is_signature = mode.startswith("sig") or (mode == "keyGen" and "seed" in v)
    interface = _interface(test) if mode.startswith("sig") else ""
    sizes = sizes_of(v, (*explicit.FIXED_SIZES, "signature"))
    plan: Plan = _keypair
    if mode == "sigGen":
        plan = functools.partial(explicit.signing, interface)
        if not (_is_true(test, "deterministic", "true") or "rnd" in v):
            raise KeyError("rnd")
    elif mode == "sigVer":
        is_valid = _is_true(test, "testPassed")
        plan = functools.partial(explicit.verifying, interface, is_valid)
        sizes = sizes if is_valid else sizes_of(v)
    elif mode == "encapDecap":
        function = _choice(test, "function", ("encapsulation", "decapsulation", *KEY_CHECKS))
        plan = _encapsulation if function == "encapsulation" else _decapsulation
        if function in KEY_CHECKS:
            is_valid = _is_true(test, "testPassed")
            plan = functools.partial(_key_check, KEY_CHECKS[function], is_valid)
            sizes = sizes if is_valid else {}
    is_seeded = mode != "keyGen" and "sk" not in v and ("seed" in v or "d" in v)
    plan({"pk": b"", "sk": b"", **v} if is_seeded else v)  # so that it names what is missing
    primitive, label = "crypto_sign" if is_signature else "crypto_kem", test.get("parameterSet", "")
    return Case(
        place, primitive, v, plan, sizes, str(label), interface, _seed(v) if is_seeded else b""
    )


def read(path: Path) -> File:
    tests, cases = _tests(path), []
    for place, test in (_tests(half) if (half := _other_half(path)) else {}).items():
        tests[place] = tests.get(place, {}) | test
    if not 0 < len(tests) <= rsp.MOST_RECORDS:
        raise UsageError(
            f"{path} has {len(tests)} of ACVP's tests; it must have 1 to {rsp.MOST_RECORDS}"
        )
    for place, test in tests.items():
        try:
            cases.append(_case(place, test))
        except KeyError as missing:
            raise UsageError(f"{path}, {place}: {missing.args[0]} {MISSING}") from None
        except ValueError as error:
            raise UsageError(f"{path}, {place}: {error}") from None
    return File(path, cases)
