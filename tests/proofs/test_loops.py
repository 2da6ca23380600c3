"""A long loop is proved for its count, and for what each turn gives its body."""

import re
from dataclasses import replace

import pytest
from proof_support import planted, shipped
from support import ROOT

from mupq.workbench import open_folder
from proofs import checking, claim
from proofs.claims import crandall, curve448

FEWER, MORE, WRONG_BIT = "has fewer turns", "has more turns", "r2 in a turn is not congruent"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (("bpl", "bne"), FEWER),
        ((r"movw r0, #254", "movw r0, #255"), MORE),
        ((r"r3, r0, #31", "r3, r0, #15"), WRONG_BIT),
        ((r"sbfx r2, r2, #0", "sbfx r2, r2, #1"), WRONG_BIT),
    ],
)
def test_a_fault_around_the_ladders_step(fault, message, tmp_path):
    _, one, source = shipped("x25519", "x25519_ladder_steps")
    image = planted(source, one.function, fault, 0, tmp_path / "0")
    assert message in checking.objection(image, replace(one, cases=(1,)))


DOUBLINGS = """.syntax unified; .thumb; .global doublings; .type doublings, %function; doublings:
    sub sp, #8; str r0, [sp]; movs r2, #0
1:  str r1, [sp, #4]
    ldr r0, [sp]; adds r0, r0, r0; str r0, [sp]
    ldr r1, [sp, #4]; subs r1, #1; bne 1b
    ldr r0, [sp]; add sp, #8; bx lr
.size doublings, . - doublings
"""


@claim("doublings")
def a_thousand_doublings(p):
    p.enter_loop(x := p.word("x"), 1000)
    p.equal(p.in_frame(0, 1), x)
    (before,), (after,) = p.loop_body(0, 1, 1, head=1, tail=3)
    p.congruent(after, 2 * before, 2**32)
    p.turns([{}] * 1000)
    p.equal(p.leave_loop(), after)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("", "", None),
        ("subs r1, #1", "subs r1, #2", FEWER),
        ("bne", "bpl", MORE),
        # The first turn alone would pass each of these.
        ("r0, r0, r0;", "r0, r0, r0; adds r0, r2; movs r2, #1;", "is not congruent"),
        ("r0, r0, r0;", "r0, r0, r0; ldr r2, [sp, #4];", "what it has not written"),
        ("r0, r0, r0;", "r0, r0, r0; str r0, [sp, #4];", "what it has not written"),
        ("r0, r0, r0;", "r0, r0, r0; add sp, #8; sub sp, #8;", "moves SP"),
        ("r0, r0, r0;", "r0, r0, r0; movs r4, #0;", "does not preserve r4"),
        ("1:  str r1, [sp, #4]", "1:  strd r2, r1, [sp]", "writes to its state outside its body"),
    ],
)
def test_the_body_sees_only_its_state_and_nothing_else_touches_that(old, new, message, tmp_path):
    (tmp_path / "doublings.S").write_text(DOUBLINGS.replace(old, new))
    said = checking.objection(open_folder(tmp_path).image, a_thousand_doublings)
    assert said is None if message is None else message in said


def test_the_claims_have_each_number_of_squarings_that_the_c_asks_for():
    families = ROOT / "families"
    texts = {file.name: file.read_text() for file in families.glob("*/*.c")}
    callers = {name for name, text in texts.items() if "  fe_sqr_times(" in text}
    assert callers == {"curve25519_root.c", "curve448_root.c", "curve448_invert_fermat.c"}
    table = re.search(r"squarings\[\] = \{(.*?)\}", texts["curve25519_root.c"])[1]
    assert set(map(int, table.split(","))) == set(crandall.SQUARINGS)
    calls = texts["curve448_root.c"] + texts["curve448_invert_fermat.c"]
    counts = re.findall(r"(?:shift_in|fe_sqr_times)\(\S+, \S+, (\d+)", calls)
    assert set(map(int, counts)) == set(curve448.SQUARINGS)
