import json

import pytest
from made_up import BOARD, FAST, convert, record, rendered, saved, sheet

from mupq.records import Size
from mupq.report.baseline import Comparison
from mupq.report.results import collect

CHANGED = {"source_digest": "bbbbbbbb"}


@pytest.fixture
def compare(tmp_path):
    def run(before, after, *options, form="md"):
        baseline, results = saved(tmp_path / "before", *before), saved(tmp_path / "after", *after)
        return convert(form, results, "--baseline", baseline, *options)

    return run


def test_before_and_after(compare):
    after = record(cycles=(900,), under=CHANGED, size=Size(3300, 20, 100, 4321), security="broken")
    done = compare([record(), record("gone")], [after, record("new")])
    page = rendered(done.out)
    changes = page.table("Before and After")
    assert [row[2:] for row in changes.rows[1:]] == [
        ["Key Generation [cycles]", "1,000", "900", "-10.00%"],
        ["Encapsulation [cycles]", "2,000", "1,800", "-10.00%"],
        ["Decapsulation [cycles]", "3,000", "2,700", "-10.00%"],
        [".text [bytes]", "3,000", "3,300", "+10.00%"],
    ]
    assert all(w in changes.after for w in ("broken", "gcc 12.2", "aaaaaaaa", "bbbbbbbb"))
    alone = [(row[0], row[-1]) for row in page.table("Not Compared").rows[1:]]
    assert alone == [("new", "results"), ("gone", "baseline")] and done.status == 0


@pytest.mark.parametrize(("after", "warns"), [((1000, 1000), False), ((1000, 1200), True)])
def test_unequal_numbers_of_varying_samples_get_a_warning(compare, after, warns):
    assert ("different numbers of runs" in compare([record()], [record(cycles=after)]).out) == warns


def test_the_other_formats_have_the_changes(compare):
    def text(form):
        return compare([], [], form=form).out

    compare([record()], [record(cycles=(900,), heap=8)])
    assert ["Key Generation [cycles]", "1000", "900", "-10.00"] in [
        r[2:6] for r in sheet(text("csv"))
    ]
    assert r"1,000 & 900 & $-$10.00\%" in text("latex") and ">-10.00%<" in text("html")
    (pair,) = json.loads(text("json"), parse_constant=pytest.fail)["comparison"]
    changes = [tuple(change.values()) for change in pair["changes"]]
    assert {("cycles", "keypair", 1000, 900, -10), ("heap", "", 0, 8, None)} <= set(changes)


@pytest.mark.parametrize(
    ("after", "limit", "words"),
    [
        ({}, "0", None),
        ({"cycles": (500,)}, "0", None),
        ({"cycles": (1020,)}, "2", None),
        ({"cycles": (1021,)}, "2%", "Key Generation [cycles] rose from 1,000 to 1,021 (+2.1%)"),
        ({"stack": 600}, "2", "Encapsulation Stack [bytes] rose from 1,000 to 1,200"),
        ({"size": Size(3000, 20, 200, 4321)}, "2", ".data and .bss [bytes] rose"),
        ({"size": Size(3000, 20, 100, 5000)}, "2", "Linked [bytes] rose"),
        ({"heap": 4}, "1000", "Heap [bytes] rose from 0 to 4"),
        ({"constant_time": "failed"}, "1000", "no longer passes the constant-time check"),
        ({"scheme": "other"}, "1000", "no figure in common"),
    ],
)
def test_the_limit_on_regressions(compare, after, limit, words):
    done = compare([record(constant_time="passed")], [record(**after)], "--max-regression", limit)
    assert done.out.startswith("# ")
    assert (
        (done.status, done.err) == (0, "")
        if words is None
        else done.status == 1 and words in done.err
    )


def test_a_damaged_file_does_not_pass_the_limit(compare, tmp_path):
    assert compare([record()], [record()], "--max-regression=0").status == 0
    (tmp_path / "after" / "cut.json").write_text('{"format": 1')
    done = compare([], [], "--max-regression=0")
    assert done.status == 1 and "cut.json" in done.err


def test_like_is_compared_with_like(compare):
    small = {"flags": ("-Os",)}
    before = [record(cycles=(100,), under=BOARD), record()]
    done = compare(before, [record(), record(cycles=(5000,), under=small)], "--max-regression=0")
    assert done.status == 0
    assert [row[2] for row in rendered(done.out).table("Not Compared").rows[1:]] == [
        "virtual, 24 MHz, -Os",
        "stm32f4discovery, 24 MHz, -O3 -mthumb",
    ]


def test_other_conditions_are_compared_with_a_warning(compare):
    (table,) = rendered(compare([record(under=FAST)], [record()]).out).tables
    assert table.headings == ["Before and After", "virtual, 168 MHz to virtual, 24 MHz"]
    assert "taken under other conditions" in table.after and "are estimates" in table.after


@pytest.mark.parametrize("order", [1, -1])
def test_a_board_shows_the_models_error_whichever_is_the_baseline(compare, order):
    board = [record(under=BOARD)]
    model = [record(cycles=(1500,), under=FAST), record(cycles=(1030,))]
    table = rendered(compare(*[board, model][::order]).out).table("Error of the Model")
    assert table.rows[0][3:] == ["Board [cycles]", "Model [cycles]", "Error [%]"]
    assert table.rows[1][3:] == ["1,000", "1,030", "+3.00%"] and len(table.rows) == 4
    assert "off by 3.00% on average" in table.after and "only cause" not in table.after


def test_the_model_is_not_blamed_for_other_sources(compare):
    assert (
        "only cause of the difference: toy/m4"
        in compare([record(under=BOARD | CHANGED)], [record()]).out
    )


def test_there_is_no_model_error_between_clocks(compare):
    text = compare([record(under=BOARD)], [record(under=FAST)]).out
    assert "Before and After" in text and "Error of the Model" not in text


NUCLEO = {"platform": "virtual-nucleo-l4r5zi", "clock_mhz": 20}


def test_boards_are_paired_only_when_that_is_asked_for(compare):
    sides = [record()], [record(cycles=(1050,), under=NUCLEO)]
    apart = compare(*sides, "--max-regression", "10")
    assert apart.status == 1 and "Before and After" not in apart.out
    assert "Not Compared" in apart.out and "--across-boards" in apart.out
    asked = compare([], [], "--across-boards").out
    assert "+5.00%" in asked and "from another board" in asked


def test_a_board_gives_no_error_for_another_boards_model(compare):
    same_clock = NUCLEO | {"clock_mhz": 24}
    done = compare([record(under=BOARD)], [record(under=same_clock)], "--across-boards")
    assert "Before and After" in done.out and "Error of the Model" not in done.out


def test_many_flag_sets_on_both_sides_give_no_more_pairs_than_results():
    def side(compiler, prefix):
        flag_sets = ({"compiler": compiler, "flags": (f"{prefix}{k}",)} for k in range(200))
        return collect(record(under=under) for under in flag_sets)

    pairs = Comparison(side("old", "-DA"), side("new", "-DA")).pairs
    assert [p.before.conditions.flags == p.after.conditions.flags for p in pairs] == [True] * 200
    assert len(Comparison(side("old", "-DA"), side("old", "-DB")).unpaired) == 400
