"""Selecting folders, and commands that ask for what does not exist."""

import os
import pty
import shutil
import subprocess
import sys

import pytest
from support import ROOT, TOYS, pkm4, succeeds, toy_copy


def listed(*arguments, **options):
    done = succeeds("test", "--list", *arguments, **options)
    return done.stdout.split()


def test_selection():
    everything, own = listed(), [f"crypto_kem/sikep434/{k}" for k in ("m4", "m4small", "ref")]
    assert listed("sikep434") == listed("crypto_kem/sikep434/") == own
    assert listed("sikep434/m4", "./crypto_kem/sikep434/m4/") == own[:1]
    assert listed("sikep434", "--tuned") == own[:2]
    assert listed("-p", "host", "sikep434") == own[2:]
    assert listed("sikep434", "--exclude") == [name for name in everything if name not in own]
    shards = [name for k in (1, 2, 3) for name in listed("--shard", f"{k}/3")]
    assert sorted(shards) == sorted(everything)


def test_folders_under_the_current_one_are_found_in_pqm4s_places(tmp_path):
    names = ["crypto_kem/a/m4", "mupq/crypto_kem/a/opt", "mupq/pqclean/crypto_kem/a/clean"]
    for name in [*names, "mupq/pqclean/crypto_kem/a/avx2"]:
        toy_copy("sound/ref", tmp_path / name)
    assert listed("a", cwd=tmp_path) == names
    succeeds("testvectors", "-p", "virtual", "a/m4", cwd=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["test", "sikep443"], "did you mean sikep434?"),
        (["test", "sikep434/m5"], "did you mean sikep434/m4?"),
        (["test", "x" * 5000], "--list shows"),
        (["test", "common/hal"], "is not <primitive>/<scheme>/<implementation>"),
        (["test", "--fast"], "unrecognized arguments: --fast"),
        (["test", "-p", "nucleo-f401re"], "nucleo-f401re is not a platform"),
        (["test", "-p", "arduino"], "is not a platform"),
        (["test", "-i", "0"], "not a number from 1 to 1000000"),
        (["test", "--timeout", "nan"], "not a positive number"),
        (["test", "--shard", "3/2"], "not K/N"),
        (["test", "--t-test", "1"], "not a number from 2"),
        (["test", "--t-test", "9", "-p", "mps2-an386"], "needs cycle counts"),
        (["test", "--constant-time", "-p", "stm32f4discovery"], "needs the virtual board"),
        (["test", "--kat", "missing.rsp"], "cannot read missing.rsp"),
        (["testvectors", "--seed", "xyz"], "hexadecimal"),
        (["benchmarks", "--profile", "-p", "mps2-an386"], "needs the virtual board"),
        (["benchmarks", "-p", "virtual", "--clock", "20"], "runs at 24 or 168 MHz"),
        (["test", "-p", "virtual-nucleo-l4r5zi", "--stack", "ccm"], "needs the STM32F4 Discovery"),
        (["benchmarks", "--clock", "48"], "invalid choice"),
        (["benchmarks", "-p", "virtual", "--results", "Makefile/x"], "cannot store results"),
        (["new", "crypto_hash/a/m4"], "PRIMITIVE is one of"),
        (["new", "crypto_kem/a b/m4"], "letters, digits"),
        (["new", "crypto_kem/sikep434/m4"], "exists already"),
        (["measure"], "invalid choice"),
    ],
)
def test_usage_errors(arguments, message):
    done = pkm4(*arguments)
    assert done.returncode == 2 and message in done.stderr, done.text


def test_a_missing_compiler_is_named_with_its_package(tmp_path):
    for tool in ("sh", "make", "cc"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    done = pkm4("benchmarks", "sikep434", cwd=tmp_path, env={"PATH": str(tmp_path)})
    assert done.returncode == 1
    assert "arm-none-eabi-gcc is not installed" in done.stderr
    assert "sudo apt-get install gcc-arm-none-eabi libnewlib-arm-none-eabi" in done.stderr


@pytest.mark.parametrize("script", ["benchmarks", "test", "testvectors", "convert_benchmarks"])
def test_the_scripts_run_with_a_plain_python(script):
    done = subprocess.run(
        ["python3", f"{script}.py", "-h"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.startswith(f"usage: {script}.py"), done.stderr


def test_bars_on_a_terminal_and_plain_lines_in_a_pipe():
    arguments = ["test", "-p", "virtual", str(TOYS / "sound/ref")]
    assert "\x1b" not in pkm4(*arguments).text
    ours, theirs = pty.openpty()
    command, shown = [sys.executable, "-m", "mupq", *arguments], b""
    env = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=theirs, stderr=theirs) as child:
        os.close(theirs)
        with pytest.raises(OSError):  # how a terminal says that its other end has closed
            while True:
                shown += os.read(ours, 4096)
    assert child.returncode == 0
    assert b"\x1b[" in shown and b"1 folders" in shown and b"sound - ref SUCCESSFUL" in shown
