"""Little memory, no UTF-8, no output and no disk: each ends in a sentence, or in success."""

import errno
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, pkm4, placeholder, start

from mupq import cli


def test_a_small_file_needs_little_memory(tmp_path):
    (tmp_path / "cut.rsp").write_text("count = 0\nseed = 00\n")
    limit = lambda: resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))  # noqa: E731
    run = start("test", "-p", "host", "--kat", tmp_path / "cut.rsp", preexec_fn=limit)
    assert "seed has 1 bytes, not 48" in run.communicate()[0] and run.returncode == 2


@pytest.mark.slow
def test_a_name_beyond_ascii_without_utf8(tmp_path):
    placeholder(tmp_path, name="schlüssel")
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (
        ("benchmarks", "-p", "virtual", "--profile", "schlüssel"),
        ("test", "--memory", "schlüssel"),
        *(("convert", form) for form in ("md", "csv", "latex", "json", "html")),
    ):
        assert pkm4(*command, cwd=tmp_path, env=env).returncode == 0


@pytest.mark.parametrize(("stream", "status"), [(1, 1), (2, 0)])
def test_a_closed_stream(stream, status):
    run = start("test", "-p", "host", "x448/ref", preexec_fn=lambda: os.close(stream))
    text = run.communicate()[0]
    assert run.returncode == status and ("standard output is closed" in text) == bool(status)
    assert "Traceback" not in text


@pytest.mark.parametrize("module", ["rich", "msgspec", "cffi"])
def test_ctrl_c_while_a_library_loads(module):
    script = f"""if True:
        import os, signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.addaudithook(lambda event, values: event == "import" and values[0] == {module!r}
            and os.kill(os.getpid(), {int(signal.SIGINT)}))
        from mupq.cli import main
        sys.exit(main(["test", "--list"]))"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")


def test_new_leaves_nothing_on_a_full_disk(tmp_path, monkeypatch, capsys):
    def fill(path, mode="r", *more, usual=Path.open, **options):
        if "x" in mode and any(path.parent.iterdir()):  # the first file has been written
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return usual(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", fill)
    assert cli.main(["new", str(tmp_path / "crypto_kem/mine/m4")]) == 1
    assert "No space left" in capsys.readouterr().err and not list(tmp_path.iterdir())
