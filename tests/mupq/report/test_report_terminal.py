"""What benchmarks.py prints when it ends."""

import pytest
from made_up import AVR, AWKWARD, BOARD, FAST, awkward, emulated, record, rendered

from mupq import report
from mupq.catalog.primitives import OPERATIONS
from mupq.records import Area, Samples

COUNTS = ["Key Gen", "Enc/Sign/DH", "Dec/Verify"]


def summaries(*records):
    tables = rendered(report.markdown(records)).tables
    return {t.headings[1]: t.rows for t in tables if t.headings[0] == "Summary of Results"}


def flowing(*records):
    return " ".join(report.markdown(records).split())


def test_one_table_has_the_cycles_stack_and_flash_of_every_primitive():
    records = record("a", primitive="crypto_dh"), record("b", (100, 200), primitive="crypto_sign")
    assert summaries(*records, record("c")) == {
        "virtual STM32F4 Discovery, 24 MHz (modelled cycles; memory in bytes)": [
            ["Folder", *COUNTS, "Stack", "Flash"],
            ["c/m4", "1,000", "2,000", "3,000", "1,500", "4,321"],
            ["b/m4", "150", "300", "450", "1,500", "4,321"],
            ["a/m4", "1,000", "2,000", "", "1,000", "4,321"],
        ]
    }


def test_the_summary_comes_after_the_details_and_the_profiles():
    text = report.markdown([record()], ["## Profile of toy"])
    parts = "# Size Evaluation", "# Conditions", "## Profile of toy", "# Summary of Results"
    assert sorted(parts, key=text.index) == list(parts) and text.endswith("4,321 |\n")


def test_each_setting_has_a_summary_with_its_own_units():
    core = record(
        under={"platform": "verilator", "clock_mhz": 0},
        operations={name: Samples([90]) for name in OPERATIONS["crypto_kem"]},
        size=None,
        area=Area(11, 12, 13, 0),
    )
    boards = record(under=AVR, heap=8), record(under=FAST), record(under=BOARD)
    found = summaries(core, emulated(), *boards)
    assert {heading: rows[0][4:] for heading, rows in found.items()} == {
        "virtual STM32F4 Discovery, 168 MHz (estimated cycles; memory in bytes)": [
            "Stack",
            "Flash",
        ],
        "STM32F4 Discovery, 24 MHz (cycles; memory in bytes)": ["Stack", "Flash"],
        "virtual Arduino Mega, 16 MHz (modelled cycles; memory in bytes)": [
            "Stack",
            "Heap",
            "Flash",
        ],
        "Linux on ARMv7-A with NEON (instructions, not cycles)": [],
        "hardware core under Verilator (cycles of the RTL)": ["LUT", "FF", "DSP"],
    }
    assert [rows[1][1] for rows in found.values()] == ["1,000", "1,000", "1,000", "700", "90"]


@pytest.mark.parametrize(
    ("about", "is_marked"),
    [
        ({"security": "broken"}, True),
        ({"security": "128-bit, pre-quantum; non-standard"}, True),
        ({"security": "2015 benchmark, IND-CPA only"}, True),
        ({"security": "too short for use"}, True),
        ({"security": "sound", "constant_time": "failed"}, True),
        ({"security": "FIPS 203, category 1"}, False),
        ({"security": "unbroken"}, False),
    ],
)
def test_an_unsafe_folder_is_marked_and_its_security_is_stated_once(about, is_marked):
    records = record(**about), record("other")
    (rows,) = summaries(*records).values()
    assert [row[0] for row in rows[1:]] == ["other/m4", "! toy/m4" if is_marked else "toy/m4"]
    text = flowing(*records)
    assert text.count(f"Security of toy: {about['security']}.") == 1
    assert ("toy" in text.rpartition("|")[2]) == is_marked


def test_a_note_is_printed_once_for_all_primitives_and_names_its_setting():
    records = [record(name, primitive=name, security="broken") for name in OPERATIONS]
    for one in records:
        one.operations["keypair"].wiped = True
    text = flowing(*records, record(under=AVR), emulated(), emulated(platform="linux-aarch64"))
    for words in ("clear the stack", ": broken", "They are not cycles", "at 24 MHz with"):
        assert text.count(words) == 1
    note = text.partition("## virtual STM32F4 Discovery, 24 MHz - These folders clear")[2]
    assert all(f"{name}/m4 (keypair)" in note for name in OPERATIONS)


@pytest.mark.parametrize("text", AWKWARD)
def test_names_stay_text_in_the_summary(text):
    ((heading, rows),) = summaries(awkward(text)).items()
    assert heading.startswith(text) and rows[1][0] == f"{text}/{text}"
