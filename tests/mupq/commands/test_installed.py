"""The wheel, in an environment of its own that borrows only the dependencies."""

import os
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import ROOT, stored, toy_copy

pytestmark = pytest.mark.slow

# The part of `pkm4 prove` that is not the proofs themselves, which take minutes.
COUNT_UNCLAIMED = """from proofs import inventory, selection
print(len(list(inventory.problems(selection.shipped()))))"""


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_an_installed_copy_works_anywhere_and_writes_nothing_into_itself(tmp_path):
    environment, work = tmp_path / "an environment", tmp_path / "my work"
    venv.create(environment)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index"]
    subprocess.run(
        [*pip, "wheel", *offline, "--no-build-isolation", "-w", tmp_path, ROOT], check=True
    )
    (wheel,) = tmp_path.glob("pkm4-*.whl")
    subprocess.run([*pip, "--python", environment, "install", *offline, wheel], check=True)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    toy_copy("sound/ref", work / "crypto_kem/mine/m4")
    before = files(environment)

    def run(program, *arguments):
        env = {k: v for k, v in os.environ.items() if k not in ("PKM4_BUILD", "PYTHONPATH")}
        env["XDG_CACHE_HOME"] = str(tmp_path / "a cache")
        command = [environment / "bin" / program, *arguments]
        done = subprocess.run(command, cwd=work, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("pkm4", "new", "crypto_dh/fresh/m4")
    run("pkm4", "benchmarks", "-p", "virtual", "x448/m4", "mine", "fresh")
    assert {record.scheme for record in stored(work / "benchmarks")} == {"x448", "mine", "fresh"}
    assert "x448" in run("pkm4", "convert", "html")
    assert run("python", "-B", "-c", COUNT_UNCLAIMED) == "0\n"
    run("pkm4", "export", "x448/m4", "--to", tmp_path / "library")
    assert "| x448 | keypair |" in (tmp_path / "library/README.md").read_text()
    assert files(environment) == before
    assert {path.name for path in work.iterdir()} == {"benchmarks", "crypto_dh", "crypto_kem"}
