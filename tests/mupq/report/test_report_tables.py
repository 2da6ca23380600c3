import json
import re

import pytest
from made_up import (
    AWKWARD,
    BOARD,
    FAST,
    PUBLISHED,
    Page,
    awkward,
    convert,
    record,
    rendered,
    results_in,
    saved,
    sheet,
)
from support import TOYS, pkm4

from mupq import report
from mupq.records import Size

KEM = "Key Encapsulation Schemes"
SECTIONS = [f"{name} Evaluation" for name in ("Speed", "Memory", "Hashing", "Size")]


@pytest.fixture
def two_runs(tmp_path):
    return saved(tmp_path, record(cycles=(1200, 1201), stack=1500), record(cycles=(1303,)))


def test_markdown_has_pqm4s_columns_and_cells(two_runs):
    lines = convert("md", two_runs).out.splitlines()
    assert lines[:3] == [
        "# Speed Evaluation",
        f"## {KEM}",
        "| scheme | implementation | key generation [cycles] | encapsulation [cycles] "
        "| decapsulation [cycles] |",
    ]
    assert lines[4].startswith(
        "| toy (3 executions) | m4 | AVG: 1,234 <br /> MIN: 1,200 <br /> MAX: 1,303 | AVG: 2,469 "
    )
    assert {
        "| Scheme | Implementation | Key Generation [bytes] | Sign [bytes] | Verify [bytes] |",
        "| toy | m4 | 1,500 | 3,000 | 4,500 |",
        "| toy | m4 | 10.0% | 20.0% | 30.0% |",
        "| Scheme | Implementation | .text [bytes] | .data [bytes] | .bss [bytes] "
        "| Total [bytes] |",
        "| toy | m4 | 3,000 | 20 | 100 | 3,120 |",
    } <= set(lines)


def test_csv_has_pqm4s_columns_and_eleven_fields(two_runs):
    text = convert("csv", two_runs).out
    assert {len(row) for row in sheet(text)} == {11}
    assert sheet(text)[2][2:5] == [f"Key Generation [cycles] ({n})" for n in ("mean", "min", "max")]
    assert {
        "toy (3 executions),m4,1234,1200,1303,2469,2400,2606,3704,3600,3909",
        "toy,m4,1500,3000,4500,,,,,,",
        "toy,m4,10.0,20.0,30.0,,,,,,",
        "toy,m4,3000,20,100,3120,,,,,",
    } <= set(text.splitlines())


def test_json_has_the_fixed_keys(two_runs):
    document = json.loads(convert("json", two_runs).out)
    (result,) = document["results"]
    assert document["format"] == 1
    assert [result[k] for k in ("primitive", "scheme", "implementation")] == [
        "crypto_kem",
        "toy",
        "m4",
    ]
    keys = "platform", "clock_mhz", "compiler", "flags", "source_digest"
    assert [result["conditions"][k] for k in keys] == [
        "virtual",
        24,
        "gcc 12.2",
        ["-O3", "-mthumb"],
        "aaaaaaaa",
    ]
    assert result["operations"]["keypair"] == {
        "cycles": {"count": 3, "min": 1200, "median": 1201, "mean": 1234, "max": 1303},
        "stack": 1500,
        "hashing_percent": 10.0,
    }
    assert result["size"] == {"text": 3000, "data": 20, "bss": 100, "linked": 4321}


def test_pqm4s_sections_are_there_even_without_results(tmp_path):
    done = convert("md", tmp_path)
    kinds = KEM, "Signature Schemes", "Key Exchange Schemes"
    assert [t.headings for t in rendered(done.out).tables] == [
        [s, k] for s in SECTIONS for k in kinds
    ]
    assert done.status == 0 and "no results" in done.err


def test_each_primitive_has_its_table_with_sorted_rows(tmp_path):
    kems = record("b"), record("a", implementation="ref"), record("a")
    others = record("dh", primitive="crypto_dh"), record("sig", primitive="crypto_sign")
    page = rendered(convert("md", saved(tmp_path, *kems, *others)).out)
    names = [row[:2] for row in page.table("Size Evaluation", KEM).rows[1:]]
    assert names == [["a", "m4"], ["a", "ref"], ["b", "m4"]]
    assert page.table("Memory Evaluation", "Key Exchange Schemes").rows == [
        ["Scheme", "Implementation", "Key Generation [bytes]", "Key Derivation [bytes]"],
        ["dh", "m4", "500", "1,000"],
    ]
    assert page.table("Memory Evaluation", "Signature Schemes").rows[1][0] == "sig"


@pytest.mark.parametrize("form", report.FORMATS)
def test_counts_above_32_bits_survive(form, tmp_path):
    text = convert(form, saved(tmp_path, record(cycles=(2**40 + 1,)))).out
    assert f"{2**40 + 1}" in text or f"{2**40 + 1:,}" in text


@pytest.mark.parametrize("form", report.FORMATS)
def test_a_record_may_lack_any_figure(form, tmp_path):
    bare = {"size": None, "heap": None, "bytes": {}, "published": PUBLISHED}
    partial = record("partial", **bare)
    del partial.operations["encaps"]
    others = record("sized", operations={}), record("uncounted", cycles=(), **bare)
    done = convert(form, saved(tmp_path, partial, *others))
    assert done.status == 0 and all(name in done.out for name in ("partial", "sized", "uncounted"))
    assert "None" not in done.out and "uncounted (0" not in done.out


@pytest.mark.parametrize(
    ("under", "label"),
    [
        ({"flags": ("-Os", "-mthumb")}, "virtual, 24 MHz, -Os"),
        ({"compiler": "gcc 14"}, "virtual, 24 MHz, gcc 14"),
        ({"stack_memory": "ccm"}, "virtual, 24 MHz, stack in ccm"),
        ({"hal": "libopencm3"}, "virtual, 24 MHz, HAL libopencm3"),
        (FAST, "virtual, 168 MHz"),
        (BOARD, "stm32f4discovery, 24 MHz"),
    ],
)
def test_other_conditions_get_a_table_of_their_own(under, label, tmp_path):
    saved(tmp_path, record(), record(stack=7, under=under))
    page = rendered(convert("md", tmp_path).out)
    assert page.table("Memory Evaluation", label).rows[1:] == [["toy", "m4", "7", "14", "21"]]
    assert [r["operations"]["keypair"]["cycles"]["count"] for r in results_in(tmp_path)] == [1, 1]


@pytest.mark.parametrize("digest", ["source_digest", "common_digest", "model_digest"])
def test_only_the_newest_source_is_shown_unless_all_are_asked_for(digest, tmp_path):
    def shown(*options):
        table = rendered(convert("md", tmp_path, *options).out).table("Memory Evaluation", KEM)
        return [row[1:3] for row in table.rows[1:]]

    saved(tmp_path, record(stack=900), record(stack=7, under={digest: "bbbbbbbb"}))
    assert shown() == [["m4", "7"]]
    newest, (name, stack) = shown("--all-sources")
    assert newest == ["m4", "7"] and name.startswith("m4 (aaaaaaaa, 2026-") and stack == "900"
    saved(tmp_path, record(stack=900))  # the change is undone
    assert shown() == [["m4", "900"]]


def tables_with_remarks(form, text):
    """The text of each table that has figures of the scheme called toy."""
    if form in ("md", "html"):
        page = rendered(text) if form == "md" else Page(text)
        parts = [f"{table.rows} {table.after}" for table in page.tables]
    else:
        parts = re.split(r"(?i)\nscheme,impl" if form == "csv" else r"\\begin\{table\}", text)
    return [" ".join(part.split()) for part in parts if "toy" in part]


@pytest.mark.parametrize("form", ["md", "csv", "latex", "html"])
def test_every_table_has_the_warnings_and_the_conditions(form, tmp_path):
    about = {
        "security": "broken",
        "published": PUBLISHED,
        "variable_time": {"sample": "as published"},
    }
    tables = tables_with_remarks(
        form, convert(form, saved(tmp_path, record(under=FAST, **about))).out
    )
    assert len(tables) >= 7
    for table in tables:
        for words in (
            "Security of toy: broken",
            "Cycles at 168 MHz on the virtual board are estimates",
            "Declared variable-time: toy/m4 (sample)",
            "virtual STM32F4 Discovery at 168 MHz with 5 wait states",
            "not measured on a board",
            "stack in SRAM1; gcc 12.2; flags -O3 -mthumb",
            "toy/m4 aaaaaaaa",
        ):
            assert words in table


@pytest.mark.parametrize("form", report.FORMATS)
def test_every_format_has_heap_linked_size_and_the_reasons(form, tmp_path):
    about = {"heap": 876, "size": Size(1, 2, 3, 987), "variable_time": {"f": "a fine reason"}}
    text = convert(form, saved(tmp_path, record(security="broken", under=FAST, **about))).out
    assert all(
        words in text for words in ("876", "987", "a fine reason", "broken", "are estimates")
    )


def test_a_boards_figures_are_called_measured(tmp_path):
    text = convert("md", saved(tmp_path, record(under=BOARD | {"clock_mhz": 168}))).out
    assert (
        "; cycles measured on a board;" in text and "estimate" not in text and "model" not in text
    )


def test_sike_is_broken_without_a_scheme_file_too(tmp_path):
    assert "Security of sikep434: broken" in convert("md", saved(tmp_path, record("sikep434"))).out


def test_the_table_across_schemes(tmp_path):
    one = record(cycles=(24_000,), heap=1000, security="sound", constant_time="passed")
    table = rendered(convert("md", saved(tmp_path, one)).out).table("Comparison Across Schemes")
    assert dict(zip(*table.rows, strict=True)) == {
        "Scheme": "toy",
        "Implementation": "m4",
        "Key Generation [cycles]": "24,000",
        "Encaps, Derive or Sign [cycles]": "48,000",
        "Decaps or Verify [cycles]": "72,000",
        "Total [cycles]": "144,000",
        "Total [ms]": "6.00",
        "RAM [bytes]": "2,620",
        "Flash [bytes]": "4,321",
        "Public Key [bytes]": "330",
        "Secret Key [bytes]": "374",
        "Ciphertext or Signature [bytes]": "346",
        "Security": "sound",
        "Constant Time": "yes",
    }


@pytest.mark.parametrize(
    ("verdicts", "declared", "status"),
    [
        (["not checked"], {}, "not checked"),
        (["passed", "not checked"], {}, "yes"),
        (["passed"], {"f": "why"}, "yes, but for 1 declared"),
        (["failed", "passed"], {}, "no"),
    ],
)
def test_constant_time_status(verdicts, declared, status, tmp_path):
    saved(tmp_path, *(record(constant_time=v, variable_time=declared) for v in verdicts))
    assert (
        rendered(convert("md", tmp_path).out).table("Comparison Across Schemes").rows[1][-1]
        == status
    )


def test_the_page_words_the_constant_time_status_for_readers(tmp_path):
    saved(tmp_path, record(constant_time="passed", variable_time={"f": "why"}))
    assert "<td>yes, except 1 function</td>" in convert("html", tmp_path).out


def test_published_figures_come_with_ratio_and_source(tmp_path):
    saved(tmp_path, record(published=PUBLISHED), record(published=PUBLISHED, implementation="ref"))
    table = rendered(convert("md", tmp_path).out).table("Comparison With Published Figures")
    assert [row[1:] for row in table.rows[1:]] == [
        ["m4", "Key Generation [cycles]", "1,000", "8,000", "0.12", "A slow paper"],
        ["m4", "Encapsulation [cycles]", "2,000", "8,000", "0.25", "A slow paper"],
        ["m4", "Stack [bytes]", "1,500", "2,000", "0.75", "A slow paper"],
        ["m4", "Key Generation [cycles]", "1,000", "4,000", "0.25", "A fast paper"],
        ["m4", "Encapsulation [cycles]", "2,000", "1,000", "2.00", "A fast paper"],
    ]


def test_the_terminal_gets_narrow_aligned_tables():
    about = {"security": "broken", "published": PUBLISHED, "heap": 77}
    text = report.markdown([record("sikep751-compressed", (10**9, 3 * 10**9), **about), record()])
    assert max(map(len, text.splitlines())) <= 100 and "<br" not in text
    grids = re.findall(r"(?m)(?:^\|.*\n)+", text)
    assert [len(set(map(len, grid.splitlines()))) for grid in grids] == [1] * 6
    speed, memory, _, size, best, _ = rendered(text).tables
    assert speed.rows[1][2:4] == ["2", "2,000,000,000"] and "m4 50.0%" in " ".join(text.split())
    assert memory.rows[1][-1] == "77" and size.rows[1][-1] == "4,321"
    assert best.rows[1][3:] == ["4,000", "500,000.00", "1"] and "1: A fast paper" in text
    assert "cycles modelled" in text


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text_in_markdown(text, tmp_path):
    page = convert("md", saved(tmp_path, awkward(text), record())).out
    allowed = {"h1", "h2", "h3", "table", "thead", "tbody", "tr", "th", "td", "ul", "li", "br"}
    for shown in map(rendered, (page, report.markdown([awkward(text)]))):
        assert shown.tags <= allowed
        rows = [row for table in shown.tables for row in table.rows]
        assert sum(row[:2] == [text, text] for row in rows) >= 3
    assert f"Security of {text}: {text}." in rendered(page).table("Variable-Time Functions").after


@pytest.mark.parametrize("text", [*AWKWARD, " =1", "\t=1", "a\n=1", 'a;"=1"'])
def test_no_cell_is_a_formula(text, tmp_path):
    rows = sheet(convert("csv", saved(tmp_path, awkward(text), record())).out)
    assert {len(row) for row in rows} == {11}
    cells = [part for row in rows for cell in row for part in cell.split(";")]
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert any(
        cell.replace("'", "") == re.sub(r"\s", " ", text).replace("'", "")
        for row in rows
        for cell in row
    )


@pytest.mark.parametrize("form", report.FORMATS)
def test_control_characters_reach_no_output(form, tmp_path):
    text = convert(form, saved(tmp_path, awkward("a\x1b[2J\r\0\u202eb"))).out
    assert "2J" in text and not set(text) & set("\x1b\r\0\u202e")


def test_shards_merge_into_the_whole(tmp_path):
    folders = [TOYS / "sound" / name for name in ("ref", "heap", "frame")]
    for name, more in {"all": (), "1": ("--shard=1/2",), "2": ("--shard=2/2",)}.items():
        options = "-pvirtual", "--nohashing", "--results", tmp_path / name
        assert pkm4("benchmarks", *folders, *options, *more).returncode == 0
    assert [len(results_in(tmp_path / name)) for name in ("1", "2")] == [2, 1]
    merged = convert("md", tmp_path / "1", "--results", tmp_path / "2").out
    assert merged == convert("md", tmp_path / "all").out and "Heap used in addition" in merged


def test_the_output_is_utf8_in_any_locale_and_the_default_folder_is_benchmarks(tmp_path):
    saved(tmp_path / "benchmarks", record("格子"))
    assert "格子" in pkm4("convert", "md", cwd=tmp_path, env={"PYTHONIOENCODING": "ascii"}).stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--results", "missing"], "missing does not exist"),
        (["--baseline", __file__], "is a file"),
        (["--max-regression", "1"], "needs --baseline"),
        (["--baseline", ".", "--max-regression", "nan"], "not a percentage"),
        (["--baseline", ".", "--all-sources"], "cannot take --all-sources"),
    ],
)
def test_usage_errors(arguments, words, tmp_path):
    done = convert("md", tmp_path, *arguments)
    assert (done.status, done.out) == (2, "") and words in done.err
