"""pqm4's benchmarks.csv as a baseline, and the gate on regressions."""

import json

import pytest
from made_up import FAST, convert, record
from support import ROOT

from mupq import store
from mupq.catalog.published import Published
from mupq.errors import UsageError
from mupq.report.results import collect
from mupq.store import pqm4_table

TABLE = """\
Speed Evaluation,,,,
Key Encapsulation Schemes,,,,
Scheme,Implementation,Key Generation [cycles] (mean),Decapsulation [cycles] (mean),Encapsulation [cycles] (mean)
toy (10 executions),m4,1000,3000,1500
Memory Evaluation,,,,
Key Encapsulation Schemes,,,,
Scheme,Implementation,Key Generation [bytes],Encapsulation [bytes],Decapsulation [bytes]
toy,m4,500,1000,1500
"""  # noqa: E501


def figures(path, text, encoding="utf-8"):
    path.write_text(text, encoding, newline="")
    (result,) = collect(pqm4_table.read(path))
    return {name: (one.mean, one.stack) for name, one in result.operations.items()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.upper().replace("TOY", "toy").replace("M4", "m4"),
        TABLE.replace(",", ";").replace("\n", "\r\n").replace("3000", "3.000"),
        TABLE.replace(",", "\t"),
        TABLE.replace("3000", '"3,000"').rstrip(),
        "My figures,May\n\n" + TABLE.replace(" (mean)", ""),
        "".join(f",{line}\n" for line in TABLE.splitlines()),
    ],
)
def test_columns_are_found_by_their_headings(text, encoding, tmp_path):
    due = {"keypair": (1000, 500), "encaps": (1500, 1000), "decaps": (3000, 1500)}
    assert figures(tmp_path / "a.csv", text, encoding) == due


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("3000", "many", "line 4: 'many' is not a count"),
        ("3000", "3.1E+03", "line 4: '3.1E.03' is not a count"),
        ("3000", "3,000", "line 4: the row does not have a cell for each heading"),
        (",3000,1500", "", "line 4: the row does not have a cell for each heading"),
        ("Decapsulation [cycles]", "Decaps [kcycles]", "line 3: no column is headed 'Decaps"),
        ("Decapsulation [cycles]", "Encapsulation [cycles]", "line 3: two columns"),
        ("Speed Evaluation", "Timings", "line 3: the table lacks a heading"),
        ("Speed Evaluation", "Hashing Evaluation", "line 3: the table lacks the heading"),
        ("Memory Evaluation", "Stack", "line 7: no column is headed"),
        ("Key Encapsulation Schemes", "KEMs", "line 3: the table lacks a heading"),
        ("Scheme,Impl", "Name,Impl", "line 3: no row above it has the headings"),
        ("1500\nMemory", "1500\ntoy,m4,1,2,3\nMemory", "line 5: toy/m4 is listed twice"),
        (TABLE, "a,b\n1,2\n", "has no table"),
    ],
)
def test_what_cannot_be_read_is_named(old, new, cause, tmp_path):
    with pytest.raises(UsageError, match=cause):
        figures(tmp_path / "a.csv", TABLE.replace(old, new, 1))


def test_our_own_table_is_read_whole():
    def shown(records):
        return {
            r.name: ([o.mean for o in r.operations.values()], r.stack, r.size.text)
            for r in collect(records)
        }

    assert shown(pqm4_table.read(ROOT / "benchmarks.csv")) == shown(store.shipped(ROOT))


def gate(top, baseline, *records):
    for one in records:
        store.save(one, top / "after")
    return convert("md", top / "after", "--baseline", baseline, "--max-regression", "1")


def test_the_gate_sees_a_regression_in_a_table_of_means(tmp_path):
    (table := tmp_path / "a.csv").write_text(TABLE)
    done = gate(tmp_path, table, record())
    assert done.status == 1 and "Encapsulation [cycles] rose from 1,500 to 2,000" in done.err


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        (record("second", cycles=()), "no cycles of keypair, encaps, decaps"),
        (record("second", under=FAST), "different clocks"),
        (record("second", under={"platform": "virtual-nucleo-l4r5zi"}), "no figure in common"),
        (record("Second"), "no figure in common with Second/m4"),
        (record("another"), None),
    ],
)
def test_the_gate_fails_where_it_compared_less_than_it_was_given(before, cause, tmp_path):
    for one in (record(), before):
        store.save(one, tmp_path / "before")
    done = gate(tmp_path, tmp_path / "before", record(), record("second"))
    assert (done.status == 1 and cause in done.err) if cause else done.status == 0


def test_a_peers_cycles_are_compared_only_at_their_own_clock(tmp_path):
    slow = Published("At 24", {"keypair": 4000}, 2000)
    fast = Published("At 168", {"keypair": 5000}, clock_mhz=168)

    def compared(under, *published):
        (result,) = collect([record(under=under, published=list(published))])
        return [(one.cycles.get("keypair"), one.stack) for one in result.rivals]

    assert compared(FAST, slow) == [(None, 2000)]
    assert compared(FAST, slow, fast) == [(None, 2000), (5000, None)]
    assert compared(None, slow, fast) == [(4000, 2000), (None, None)]
    store.save(record(under=FAST, published=[slow]), tmp_path)
    assert "4,000" not in convert("md", tmp_path).out
    assert json.loads(convert("json", tmp_path).out)["results"][0]["published"][0]["cycles"]
