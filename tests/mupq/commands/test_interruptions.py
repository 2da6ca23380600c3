"""Signals, full disks and runs side by side lose nothing that had finished."""

import argparse
import contextlib
import errno
import os
import signal
import time
from pathlib import Path

import pytest
from support import TOYS, empty_build, pkm4, start, stored

from mupq import store
from mupq.build import Builder, Config
from mupq.catalog import Folder
from mupq.commands import benchmarks
from mupq.errors import Cancelled, Failure
from mupq.platforms import Virtual
from mupq.rig import Rig
from mupq.system import process


def descendants(marker):
    """The command lines of live processes that have the marker in their environment."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if marker.encode() in (folder / "environ").read_bytes():
                found.append((folder / "cmdline").read_bytes())
    return found


def wait_until(condition):
    deadline = time.monotonic() + 120  # only so that a failure is not a hang
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_ctrl_c_keeps_the_folders_that_had_finished(tmp_path):
    folders = TOYS / "sound/ref", TOYS / "broken/spins"
    with start("benchmarks", "-p", "virtual", "-j", "1", *folders, cwd=tmp_path) as child:
        while "SUCCESSFUL" not in child.stdout.readline():
            assert child.poll() is None
        child.send_signal(signal.SIGINT)
        rest = child.stdout.read()
    assert child.returncode == 130 and "Traceback" not in rest
    assert "1 passed, 1 not finished" in rest and "| sound" in rest
    assert [record.scheme for record in stored(tmp_path / "benchmarks")] == ["sound"]


@pytest.mark.slow
def test_ctrl_c_keeps_the_rounds_that_had_finished(tmp_path):
    def interrupt(doing):
        if doing.startswith("speed 7/"):
            process.cancelled.set()

    parser = argparse.ArgumentParser()
    benchmarks.add_arguments(parser)
    task = benchmarks.Benchmarks(parser.parse_args(["-i", "200", "--results", str(tmp_path)]))
    try:
        with pytest.raises(Cancelled):
            task(Rig(Virtual(), Builder(Config()), 300, interrupt), Folder(TOYS / "sound/slow"))
    finally:
        process.cancelled.clear()
    assert [len(s.cycles) for s in stored(tmp_path)[0].operations.values()] == [6, 6, 6]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_the_run(number, tmp_path):
    marker = f"{tmp_path}/"
    arguments = "test", "-p", "mps2-an386", TOYS / "broken/spins"
    with start(*arguments, env={"MARKER": marker, "TMPDIR": str(tmp_path)}) as child:
        wait_until(lambda: any(c.startswith(b"qemu-system") for c in descendants(marker)))
        child.send_signal(number)
        child.communicate()
    assert child.returncode == (130 if number == signal.SIGTERM else -number)
    wait_until(lambda: not descendants(marker))


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_build_spoils_no_later_one(tmp_path):
    env = {"PKM4_BUILD": empty_build(tmp_path / "build")}
    arguments = "benchmarks", "-p", "virtual", TOYS / "sound/ref"
    for objects in (2, 8, 20):
        with start(*arguments, cwd=tmp_path, env=env) as child:
            wait_until(lambda n=objects: len(list(tmp_path.rglob("*.o"))) >= n)
            child.kill()
        stored(tmp_path / "benchmarks")  # asserts that each is whole
    assert pkm4(*arguments, cwd=tmp_path, env=env).returncode == 0


def test_a_full_disk_leaves_no_part_of_a_result(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Failure, match=r"cannot write .*result.json: No space left on device"):
        store.write_whole(tmp_path / "result.json", b"{}")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_runs_at_once_do_not_harm_each_other(tmp_path):
    env = {"PKM4_BUILD": empty_build(tmp_path / "build")}
    arguments = "benchmarks", "-p", "virtual", "--nohashing", TOYS / "sound/ref", "-o"
    children = [start(*arguments, o, cwd=tmp_path, env=env) for o in ("speed", "speed", "size")]
    texts = [child.communicate()[0] for child in children]
    assert [child.returncode for child in children] == [0, 0, 0], texts
    size, *speed = sorted(
        stored(tmp_path / "benchmarks"), key=lambda r: "-O3" in r.conditions.flags
    )
    assert speed[0].operations == speed[1].operations != size.operations
