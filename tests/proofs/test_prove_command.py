"""pkm4 prove as a user meets it. `make prove` itself covers the shipped claims."""

import re
import shutil

import pytest
from support import ROOT, blocks, follow, pkm4

from mupq.catalog import Folder
from mupq.workbench import open_folder
from proofs import checking, claim, claims, inventory, solver

SHIPPED, WRITE, MEND = blocks("proofs.md")


def test_the_manuals_example_from_start_to_finish(tmp_path):
    assert "x25519_fe_mul (field operation) proved\nSummary: 1 proved" in follow(SHIPPED, tmp_path)
    follow(WRITE, tmp_path)
    done = pkm4("prove", "field", cwd=tmp_path)
    shown = blocks("proofs.md", "console")[0].splitlines()[1:5]
    assert done.returncode == 1 and done.stdout.splitlines()[:4] == shown
    a, b = (int(digits, 16) for digits in re.findall(r"= (0x\w+)", done.stdout))
    inputs = (number.to_bytes(8, "little") for number in (a, b))
    open_folder(tmp_path / "field").call("fe_add", c := bytearray(8), *inputs)
    assert (int.from_bytes(c, "little") - a - b) % (2**64 - 59)
    assert "Summary: 1 proved" in follow(MEND, tmp_path)


MISDEEDS = {
    "str r2, [r0, #4]": "writes outside its outputs",
    "str r2, [r1]": "writes outside its outputs",
    "ldr r3, [r1, #4]": "reads outside its inputs",
    "ldr r3, [r0]": "or what it has not written",
    "str r2, [sp, #-4]": "below the stack pointer",
    "str r2, [sp]": "writes outside",
    "push {r2}; add sp, #4; sub sp, #4; pop {r2}": "what it has not written",
    "mov r4, r2": "does not preserve r4",
    "vmov s16, r2": "does not preserve s16",
    "sub sp, #8": "does not preserve sp",
    "cbz r2, 1f; nop; 1:": "a branch depends on the data",
    "cmp r2, #5; blo 1f; 1:": "a branch depends on the data",
    "sub r3, r2, r2; ldr r3, [r1, r3]": "an address depends on the data",
    "udiv r3, r2, r2": "the instruction udiv is not modelled",
    "eor r3, r2, r2, lsr #1": "only masks and disjoint bits",
    "1: b 1b": "more than 200000 instructions",
    "adr r3, 1f; bx r3; .balign 4; 1:": "without the Thumb bit",
    "adr r3, 1f; push {r3}; pop {pc}; .balign 4; 1:": "without the Thumb bit",
    "adr r3, 1f; push {r3}; ldr pc, [sp], #4; .balign 4; 1:": "without the Thumb bit",
    "sub sp, #4; strh r2, [sp]; pop {r3}": "what it has not written",
    "cmp r2, #5; it lo; movlo r3, #0": "a branch depends on the data",
    "cmp r0, r0; it eq; bxeq lr": "not modelled inside an IT block",
    ".inst.w 0xfa93f382": "its two copies of the operand differ",  # rev r3, r2
    ".inst.w 0xeb038303": "a bit that must be zero is set",  # add r3, r3, r3
    ".inst.w 0xf3c20327": "a bit that must be zero is set",  # ubfx r3, r2, #0, #8
    ".inst.w 0xfa1ff3c2": "a bit that must be zero is set",  # uxth r3, r2
    ".inst.w 0xfba23302": "where two must differ",  # umull r3, r3, r2, r2
    ".inst.w 0xf8511b04": "where two must differ",  # ldr r1, [r1], #4
    ".inst.w 0xfb0df302": "SP or PC is not allowed there",  # mul r3, sp, r2
    "adds r2, r2, #1; sbc r2, r2, #0": "c is not equal to its formula",
}


def test_each_misdeed_is_named(tmp_path):
    text = "".join(
        f".global f{k}\n.type f{k}, %function\nf{k}: ldr r2, [r1]; {code}; str r2, [r0]; bx lr\n"
        for k, code in enumerate(["nop", *MISDEEDS])
    )
    (tmp_path / "copy.S").write_text(f".syntax unified\n.thumb\n{text}")
    image = open_folder(tmp_path).image

    def copy(p):
        p.equal(p.output("c", 1), p.input("a", 1))
        p.call("c", "a")

    assert checking.objection(image, claim("f0")(copy)) is None
    for k, message in enumerate(MISDEEDS.values(), 1):
        said = checking.objection(image, claim(f"f{k}")(copy))
        assert message in said and f"in f{k} (copy.S:{3 * k + 5})" in said, said
    assert "the alias names d" in checking.objection(image, claim("f0", ["d=a"])(copy))
    assert "states no goal" in checking.objection(image, claim("f0")(lambda p: None))


def test_a_solver_that_gives_up_is_a_failure(monkeypatch):
    folder, one = next(pair for pair in claims.shipped() if pair[1].function == "fe448_sub")
    monkeypatch.setattr(solver, "MOST_STEPS", 100)
    said = checking.objection(inventory.assembled(Folder(ROOT / folder))[0], one)
    assert "is not shown to be congruent to its formula: the solver gave up" in said


def test_a_symbol_in_neither_list_fails(tmp_path):
    (folder := tmp_path / "crypto_kem/new/m4").mkdir(parents=True)
    (folder / "new.S").write_text(".thumb\n.global brand_new\nbrand_new: bx lr\n")
    problems = list(inventory.problems([], tmp_path))
    assert "brand_new in new.S has no claim, and unproved.toml gives no reason" in problems
    assert "unproved.toml lists rlwe_decode, which has a claim or does not exist" in problems


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (None, 2, "has no claims.py"),
        ("", 2, "has no claim"),
        ("x = (\n", 1, "SyntaxError"),
        (
            "from proofs import claim\n@claim('f')\ndef c(p):\n p.inptu()\n",
            1,
            "line 4: AttributeError",
        ),
        (
            "\ufefffrom proofs import claim\r\nc = claim('g')(print)\r\n",
            1,
            "no function of that name",
        ),
    ],
)
def test_a_mistake_in_the_claims_is_named(text, status, message, tmp_path):
    (tmp_path / "f.c").write_text("void f(void) {}\n")
    if text is not None:
        (tmp_path / "claims.py").write_text(text)
    done = pkm4("prove", tmp_path)
    assert done.returncode == status and message in done.text, done.text


def test_only_tables_and_the_benchmarks_routines_are_unproved():
    deployable = [file.parent for file in ROOT.glob("crypto_*/*/scheme.toml")]
    deployable = [
        s for s in deployable if "deployable = false" not in (s / "scheme.toml").read_text()
    ]
    sources = {file.resolve() for scheme in deployable for file in scheme.glob("m4*/*.[chS]")}
    text = "".join(file.read_text() for file in sources)
    assert len(deployable) > 15 and not re.search(r"\baes\d*_|aes.*\.h", text)
    assert all(name not in text or name.endswith("_gammas") for name in inventory.reasons())


def test_the_summary_names_what_is_not_proved_and_each_build_is_proved(tmp_path):
    copy = shutil.copytree(ROOT / "crypto_dh/x25519/m4small", tmp_path / "crypto_dh/mine/m4")
    (file,) = (path for path in copy.glob("*.S") if "\nx25519_fe_sub:" in path.read_text())
    fault = "\nx25519_fe_sub:\n#ifndef __ARM_FP\nmov r2, r1\n#endif"
    file.write_text(file.read_text().replace("\nx25519_fe_sub:", fault))
    done = pkm4("prove", copy, "--function", "x25519_fe_sub", "--function", "x25519_fe_add")
    summary, named = done.stdout.splitlines()[-2:]
    assert summary == "Summary: 1 proved, 1 not proved" and "x25519_fe_sub" in named
    assert done.returncode == 1 and "without the FPU: c is not" in done.stdout
