"""Stored results as tables and pages."""

from collections.abc import Iterable

from mupq.records import Record


def markdown(records: Iterable[Record]) -> str:
    return "\n".join(
        f"{r.scheme}/{r.implementation} {r.size}"
        + "".join(
            f"\n  {name}: mean {sum(s.cycles) // max(len(s.cycles), 1):,} stack {s.stack}"
            for name, s in r.operations.items()
        )
        for r in records
    )
