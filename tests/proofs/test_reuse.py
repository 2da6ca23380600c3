"""A proof is reused only while its code, its claim and the prover stay the same."""

import itertools

import pytest
from support import pkm4

from mupq.workbench import open_folder
from proofs import checking, claim, reuse

CODE = """
.syntax unified
.global other, plain, calls, reads
.thumb_func
other: {other}; bx lr
.balign 4
.thumb_func
plain: movs r0, #{plain}; bx lr
.thumb_func
calls: b.w other
.thumb_func
reads: movw r0, #:lower16:table; movt r0, #:upper16:table; ldr r0, [r0]; bx lr
.section .rodata
.balign 4
table: .word {table}
"""
USUAL = {"other": "movs r0, #7", "plain": 7, "table": 7}
FUNCTIONS = "plain", "calls", "reads"


@pytest.fixture
def outcomes(tmp_path):
    numbers = itertools.count()

    def outcome(image, function, due):
        one = claim(function)(lambda p: p.equal(p.call(), due))
        found = checking.verdict(image, one, tmp_path / "kept")
        return "wrong" if found.objection else "reused" if found.is_reused else "proved"

    def of_each(due=7, **changes):
        (folder := tmp_path / str(next(numbers))).mkdir()
        (folder / "k.S").write_text(CODE.format(**USUAL | changes))
        image = open_folder(folder).image
        return " ".join(outcome(image, function, due) for function in FUNCTIONS)

    assert of_each() == "proved proved proved"
    return of_each


def test_all_that_a_function_reads_counts_and_nothing_else(outcomes):
    assert outcomes() == "reused reused reused"
    assert outcomes(plain=8) == outcomes(plain=8) == "wrong reused reused"
    assert outcomes(other="movs r0, #8") == "reused wrong reused"
    assert outcomes(table=8) == "reused reused wrong"
    assert outcomes(other="nop; nop; movs r0, #7").startswith("reused proved")


def test_the_claim_and_the_prover_count_and_a_damaged_record_does_not(
    outcomes, monkeypatch, tmp_path
):
    assert outcomes(due=8) == "wrong wrong wrong"
    for file in tmp_path.glob("kept/*/*/*"):
        file.write_text("[[")
    assert outcomes() == "proved proved proved"
    monkeypatch.setattr(reuse, "prover", lambda: "another")
    assert outcomes() == "proved proved proved"


def test_a_claim_is_known_by_what_it_states_wherever_that_comes_from(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    (folder / "k.S").write_text(CODE.format(**USUAL))
    (folder / "claims.py").write_text(
        "import os\nfrom proofs import claim\n"
        "claim('plain')(lambda p: p.equal(p.call(), int(os.environ['DUE'])))\n"
    )
    env = {"PKM4_BUILD": str(tmp_path / "build")}
    first, again, other = (pkm4("prove", folder, env=env | {"DUE": due}) for due in "778")
    assert (first.returncode, again.returncode, other.returncode) == (0, 0, 1)
    assert "reused" not in first.text + other.text and "1 of the proofs were reused" in again.stderr
