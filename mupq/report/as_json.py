"""Results as JSON. docs/guide/reports.md lists the keys; later releases only add to them."""

import json
import statistics
from collections.abc import Sequence

import msgspec

from mupq.report import functions, remarks
from mupq.report.baseline import Comparison
from mupq.report.results import Operation, Result

FORMAT = 1


def _summary(samples: Sequence[int]) -> dict[str, object] | None:
    if not samples:
        return None
    median = statistics.median(samples)
    return {
        "count": len(samples),
        "min": min(samples),
        "median": int(median) if median == int(median) else median,
        "mean": sum(samples) // len(samples),
        "max": max(samples),
    }


def _counts(operation: Operation) -> dict[str, object]:
    if not operation.instructions:
        return {"cycles": _summary(operation.cycles)}
    every, multiplies = zip(*operation.instructions, strict=True)
    return {"instructions": _summary(every), "multiplies": _summary(multiplies)}


def _operation(operation: Operation, hashes: bool) -> dict[str, object]:
    share = operation.hashing_percent if hashes else None
    return _counts(operation) | {
        "stack": operation.stack,
        "hashing_percent": None if share is None else round(share, 3),
        **({"random_bytes": operation.mean_drawn} if operation.drawn else {}),
    }


def _doubts(operation: Operation) -> dict[str, object]:
    error = operation.standard_error
    return {
        "varies": operation.range,
        "standard_error": None if error is None else round(error, 1),
        "stack_reserved": operation.reserved,
        "stack_is_wipe": operation.wiped,
    }


def _result(result: Result) -> dict[str, object]:
    return {
        "primitive": result.primitive,
        "scheme": result.scheme,
        "implementation": result.implementation,
        "title": result.title,
        "security": result.security,
        "time": result.time,
        "superseded": result.superseded,
        "conditions": result.conditions,
        "operations": {
            name: _operation(one, result.uses_common_hashes)
            for name, one in result.operations.items()
        },
        "doubts": {name: _doubts(one) for name, one in result.operations.items()},
        "size": result.size,
        "heap": result.heap,
        "bytes": dict(sorted(result.bytes.items())),
        "constant_time": result.constant_time,
        "variable_time": result.variable_time,
        "waived": sorted(result.waived),
        "origin": result.origin,
        "published": result.published,
        **({"area": result.area} if result.area else {}),
    }


def _functions(result: Result) -> list[dict[str, object]]:
    names = {"scheme": result.scheme, "implementation": result.implementation}
    return [names | {"conditions": result.conditions} | vars(c) for c in functions.costs(result)]


def document(results: Sequence[Result], baseline: Comparison | None) -> str:
    content = {
        "format": FORMAT,
        "results": [_result(result) for result in results if result.primitive],
        "functions": [entry for result in results for entry in _functions(result)],
        "warnings": remarks.warnings(results),
    }
    if baseline:
        content["comparison"] = baseline.as_json()
    return json.dumps(msgspec.to_builtins(content), indent=2) + "\n"
