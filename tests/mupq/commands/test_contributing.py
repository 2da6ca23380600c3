"""CONTRIBUTING.md's steps, as a newcomer types them."""

import os
import re
import subprocess

import pytest
from support import ROOT, pkm4


@pytest.mark.slow
def test_the_steps_work_in_order(tmp_path):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text())
    commands = [line.strip() for block in blocks for line in block.strip().splitlines()]
    for script in ROOT.glob("*.py"):
        (tmp_path / script.name).symlink_to(script)
    env, said = os.environ | {"PYTHONPATH": str(ROOT)}, ""
    for command in commands:
        if re.match(r"python3 (test|testvectors|benchmarks)\.py", command):
            command += " -p virtual"  # a test must not flash a board that happens to be attached
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True)
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        said += done.stdout.decode()
    assert "Cycles a call" in said and "stalls:" in said and "(constant time)" in said
    assert re.search(r"myscheme.*0\.0+ ?%", done.stdout.decode())


@pytest.mark.parametrize("primitive", ["crypto_kem", "crypto_dh", "crypto_sign"])
def test_a_new_folder_passes_and_shows_in_the_tables(primitive, tmp_path):
    assert pkm4("new", f"{primitive}/mine/m4", cwd=tmp_path).returncode == 0
    for check in ((), ("--constant-time",)):
        assert pkm4("test", "-p", "virtual", *check, "mine", cwd=tmp_path).returncode == 0
    assert pkm4("benchmarks", "-p", "virtual", "mine", cwd=tmp_path).returncode == 0
    assert re.search(r"\| mine.*\| m4 ", pkm4("convert", "md", cwd=tmp_path).stdout)
