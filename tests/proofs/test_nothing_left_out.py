"""Every claim is proved, says something about every output, and ends when it is told to."""

import shutil
import signal

import pytest
from support import ROOT, pkm4, start

from mupq.workbench import open_folder
from proofs import checking, claim

KERNELS = {
    "add": "ldr r1, [r1]; ldr r2, [r2]; add r1, r2; str r1, [r0]",
    "exact": "ldrsh r1, [r1]; strh r1, [r0]",
    "overwrites": "ldrsh r1, [r1]; str r1, [r0]",
    "overreads": "ldr r1, [r1]; strh r1, [r0]",
    "returns": "movs r0, #1",
}
HEAD = """
import os, sys, time
from proofs import claim

def sums(p, sign=1):
    a, b, c = p.input("a", 1), p.input("b", 1), p.output("c", 1)
    p.call("c", "a", "b")
    p.congruent(c, a + b * sign, 2**32)

def false():
    return claim("add")(lambda p: sums(p, -1))

true = claim("add")(sums)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    text = "".join(f".global {n}\n.thumb_func\n{n}: {c}; bx lr\n" for n, c in KERNELS.items())
    ((path := tmp_path_factory.mktemp("kernels")) / "k.S").write_text(f".syntax unified\n{text}")
    return path


@pytest.fixture(scope="module")
def image(folder):
    return open_folder(folder).image


def test_a_claim_is_proved_however_it_is_held(folder):
    ways = [
        "false()",
        "again = false(); again = 0",
        "table = {'a': [{false()}]}",
        "lazy = (false() for _ in 'x')",
        "nested = [map(lambda _: false(), 'x')]",
        "class Holder: held = false()",
    ]
    (folder / "claims.py").write_text(HEAD + "\n".join(ways))
    done = pkm4("prove", folder)
    assert done.returncode == 1 and f"Summary: 1 proved, {len(ways)} not proved" in done.stdout
    assert "no claim is about exact, overreads, overwrites, returns" in done.stdout


@pytest.mark.parametrize(
    "aliases", ["c=a", ["c"], ["c="], [""], ["c=c"], ["c=a, a=b"], [("c", "a")]]
)
def test_a_malformed_alias_is_named(aliases):
    with pytest.raises((TypeError, ValueError), match="alias"):
        claim("add", aliases)(print)


@pytest.mark.parametrize(
    "goal",
    [
        lambda p, a, c: p.below(a, 2**32),
        lambda p, a, c: p.below(c, 2**32),
        lambda p, a, c: p.equal(c, c),
        lambda p, a, c: p.equal(c * 0, 0),
        lambda p, a, c: p.congruent(c, a, 1),
        lambda p, a, c: p.congruent(c * 7, 0, 7),
    ],
)
def test_a_goal_that_any_output_meets_proves_nothing(goal, image):
    def state(p):
        a, _, c = p.input("a", 1), p.input("b", 1), p.output("c", 1)
        p.call("c", "a", "b")
        goal(p, a, c)

    assert "no goal constrains c" in checking.objection(image, claim("add")(state))


def test_a_function_without_outputs_is_held_to_its_result(image):
    def objection(state, **options):
        return checking.objection(image, claim("returns", **options)(state))

    assert objection(lambda p: p.equal(p.call(), 1)) is None
    assert "no goal constrains the result" in objection(lambda p: p.below(p.call(), 2**32))
    assert "one call" in objection(lambda p: p.equal(p.call(), p.call(5)))
    assert "said to cover add" in objection(lambda p: p.equal(p.call(), 1), covers=["add"])


def test_a_halfword_is_no_word(image):
    def copies(p):
        p.equal(p.signed_output("c", 16), p.signed_input("a", 16, 100))
        p.call("c", "a")

    assert checking.objection(image, claim("exact")(copies)) is None
    assert "writes outside" in checking.objection(image, claim("overwrites")(copies))
    assert "reads outside" in checking.objection(image, claim("overreads")(copies))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "function"), [("x448/m4small", "fe448_scale_add"), ("nums256/m4", "nums256_fe_mul")]
)
def test_an_edited_copy_keeps_its_shipped_claims(name, function, tmp_path):
    copy = shutil.copytree(ROOT / "crypto_dh" / name, tmp_path / "crypto_dh/mine/m4")
    assert "Summary: 1 proved\n" in pkm4("prove", copy, "--function", function).stdout
    (file,) = (path for path in copy.glob("*.S") if f"\n{function}:" in path.read_text())
    file.write_text(file.read_text().replace("umaal", "umlal"))
    file.rename(copy / "renamed.S")
    done = pkm4("prove", copy, "--function", function)
    assert done.returncode == 1 and "Summary: 0 proved, 1 not proved" in done.stdout, done.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sys.exit(0)", "SystemExit"),
        ("claim('add')(lambda p: sys.exit(0))", "SystemExit"),
        ("claim('add')(lambda p: os._exit(0))", "a claim ended its process"),
    ],
)
def test_a_claim_that_exits_is_an_error(text, message, folder):
    (folder / "claims.py").write_text(HEAD + text)
    done = pkm4("prove", folder)
    assert done.returncode == 1 and message in done.text


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_signal_leaves_no_worker(number, status, folder):
    waits = "claim('add')(lambda p: (print('waiting', flush=True), time.sleep(600)))"
    (folder / "claims.py").write_text(HEAD + waits)
    with start("prove", folder) as run:
        assert any("waiting" in line for line in run.stdout)
        run.send_signal(number)
        run.communicate(timeout=120)  # a worker would keep the pipe open
    assert run.returncode == status
