"""pkm4 leakage and pkm4 faults, as a user runs them."""

import json
import re
import shutil

import numpy as np
import pytest
from support import ROOT, blocks, follow, pkm4

from mupq import cli

SHARES = "shares:2x4", "zeros:16"
EXPERIMENTS = """from mupq.workbench.leakage import Experiment, Output, Secret

Experiment("sound", Secret(4), Output(8), traces=2000)
for function in ("branches", "missing", "ignores", "bus"):
    Experiment(function, Secret(4), Output(8), traces=2000)
"""


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """In this process, which is quicker. Gives the exit status and all that was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    return lambda *words: (cli.main(list(map(str, words))), "".join(capsys.readouterr()))


@pytest.fixture(scope="module")
def copy(gadgets, tmp_path_factory):
    return shutil.copytree(gadgets, tmp_path_factory.mktemp("own") / "own-gadgets")


def test_the_manuals_gadget_goes_from_a_leak_to_a_pass(tmp_path):
    for script, shown in zip(blocks("leakage.md"), blocks("leakage.md", "console"), strict=True):
        command, _, output = shown.removeprefix("$ ").partition("\n")
        said = follow(script + command, tmp_path)
        assert re.sub(r"\d+\.\d", "", said) == re.sub(r"\d+\.\d", "", output)
    for name in ("leak", "pass"):
        assert "masked_and" in (tmp_path / f"{name}.svg").read_text()
        assert (ROOT / "docs/guide" / f"leakage-{name}.svg").exists()


def test_a_leak_gives_its_line_its_files_and_status_1(gadgets, tmp_path):
    files = "--plot", "t.png", "--export", "t.npz"
    done = pkm4("leakage", gadgets, "register", *SHARES, "-n", 200, "--json", *files, cwd=tmp_path)
    (leak,) = json.loads(done.stdout)["leaks"]
    assert done.returncode == 1 and re.fullmatch(r"flaws\.S:\d+", leak["source"])
    assert (leak["instruction"], leak["channel"]) == ("mov r4, r5", "register")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t.npz", "t.png"]
    assert len(np.load(tmp_path / "t.npz")["traces"]) == 200


def test_every_experiment_of_a_folder_runs(run, copy):
    (copy / "leakage.py").write_text(EXPERIMENTS, "utf-16")
    status, said = run("leakage", copy, "--json")
    verdicts = [json.loads(line)["verdict"] for line in said.splitlines()]
    assert (status, verdicts) == (1, ["pass", "different paths", "error", "no control", "leak"])
    assert "1 of 5 experiments passed" in run("leakage", copy)[1]
    assert run("leakage", copy, "sound")[0] == 0
    assert run("leakage", copy, "other")[0] == run("leakage", copy, "--plot", "t.svg")[0] == 2


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("pass", "makes no Experiment"),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(0)", "line 2: SystemExit"),
        ("Experiment('sound', 'text')", "line 2: TypeError: 'text' is not bytes"),
        ("Secret(3, modulus=3329)", "no multiple of the width"),
        ("Secret(4, shares=0)", "number of shares"),
        ("Secret(2, modulus=5, fixed=[b'ab'])", "not below the modulus"),
    ],
)
def test_a_mistake_in_leakage_py_is_named(text, complaint, run, copy):
    (copy / "leakage.py").write_text(f"from mupq.workbench.leakage import *\n{text}\n")
    status, said = run("leakage", copy)
    assert status and complaint in said


def test_a_leak_tells_of_state_that_is_not_kept(run, gadgets):
    status, said = run("leakage", gadgets, "counts", "shares:2x4", "-n", 200)
    assert status == 1 and "The call changes counter" in said


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("leakage", 2, "has no leakage.py"),
        ("leakage sound random:8 zeros:8", 2, "no secret"),
        ("leakage sound shares:0x4", 2, "is not like shares:2x4"),
        ("leakage sound shares:2x9999999", 2, "is not like shares:2x4"),
        ("leakage sound share:2x4", 2, "is not shares:KxN"),
        ("leakage sound shares:2x4 zeros:4", 1, "wrote to argument 1"),
        ("leakage sound shares:2x4 zeros:8 --plot t.gif", 2, "must end in .svg"),
        ("leakage sound shares:2x4 zeros:8 --export none/t.npz", 2, "cannot write"),
        ("leakage sound shares:2x4 zeros:8 -p virtual-atmega2560", 2, "needs a virtual Cortex-M4"),
        ("faults admits 1073741823 0", 1, "bus error"),
        ("faults loops 0 --limit 100", 1, "time limit"),
        ("faults key", 1, "not a function"),
        ("faults loops --classify none.py", 2, "there is no file"),
        ("faults loops --fail-on crashes", 2, "is not an outcome"),
    ],
)
def test_bad_input_is_refused(words, status, complaint, run, gadgets):
    command, *rest = words.split()
    got, said = run(command, gadgets, *rest)
    assert got == status and complaint in said, said


def test_faults_are_grouped_by_line(run, gadgets, tmp_path):
    (tmp_path / "judge.py").write_text(
        "def classify(faulty, right):\n    return 'admitted' if faulty.value == 0 else None\n"
    )
    call = "faults", gadgets, "admits", "hex:29000000", "zeros:4"
    status, said = run(*call, "--classify", "judge.py", "--fail-on", "admitted")
    assert status == 1 and re.search(
        r"admitted:\n  checks\.S:13: 1 of 1 skips in admits: `bne", said
    )
    status, said = run(*call, "--json")
    totals = {"no effect": 3, "crash": 2, "another return value": 2, "other output": 0}
    assert (status, json.loads(said)["outcomes"]) == (0, totals)
