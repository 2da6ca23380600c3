"""Clang, soft float, position independence, and the tools of other hosts."""

import io
import os
import re
import shutil
import subprocess

import pytest
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from support import ROOT, TOYS, full_unless, library, pkm4, shipped, stored, succeeds
from test_stack_wiped import check_wiping

from mupq.build import Builder, Config

pytestmark = pytest.mark.slow

TUNED = [folder for folder in shipped() if not folder.is_portable]
ABSOLUTE = {2, 47, 48}  # R_ARM_ABS32, R_ARM_THM_MOVW_ABS_NC and R_ARM_THM_MOVT_ABS
needs_clang = pytest.mark.skipif(not shutil.which("clang"), reason="Clang is not installed")


def cases(folders):
    quick = "ml-kem-768/m4", "ml-dsa-44/m4", "x25519/m4", "ed448/m4small"
    return [full_unless(str(folder).endswith(quick), folder) for folder in folders]


def passes(*arguments):
    done = pkm4("test", "-p", "virtual", "-i", "1", *arguments)
    assert done.returncode == 0 and not done.stderr, done.text[-4000:]
    return done.stdout


@needs_clang
@pytest.mark.parametrize("folder", cases(TUNED))
def test_clang_gives_the_known_answer_in_constant_time(folder):
    assert "the first known answer" in passes("--compiler", "clang", folder)
    assert "SUCCESSFUL" in passes("--compiler", "clang", "--constant-time", folder)


@needs_clang
@pytest.mark.parametrize("folder", cases([f for f in TUNED if not re.search("sike|rlwe", str(f))]))
def test_clang_leaves_no_secret_behind(folder):
    check_wiping(folder, library(str(folder), toolchain="clang"))


@needs_clang
def test_a_result_names_its_compiler(tmp_path):
    pkm4("benchmarks", "-pvirtual", "--compiler=clang", "--results", tmp_path, TOYS / "sound/ref")
    (record,) = stored(tmp_path)
    assert "clang version" in record.conditions.compiler


@pytest.mark.parametrize("folder", ["ml-kem-512/ref", "rlwe256/ref"])
def test_soft_float_runs_with_the_fpu_off(folder):
    assert "the first known answer" in passes("--float-abi", "soft", folder)


def test_soft_float_refuses_a_folder_that_needs_the_fpu():
    done = pkm4("test", "-p", "virtual", "--float-abi", "soft", TOYS / "broken/fpu")
    assert done.returncode == 1 and "broken/fpu: it needs the FPU" in done.stdout


@pytest.mark.parametrize("folder", TUNED, ids=str)
def test_assembly_has_no_absolute_address(folder):
    with Builder(Config()).objects(folder) as files:
        objects = {source: file.read_bytes() for source, file in files.items()}
    assembled = [source for source in objects if source.suffix == ".S"]
    assert any(source.parent == folder.path for source in assembled)
    for source in assembled:
        for section in ELFFile(io.BytesIO(objects[source])).iter_sections():
            if isinstance(section, RelocationSection) and "debug" not in section.name:
                kinds = {entry["r_info_type"] for entry in section.iter_relocations()}
                assert not kinds & ABSOLUTE, source


def test_the_tools_of_macos(tmp_path):
    """Stand-ins that refuse what make 3.81 and Apple's ar refuse."""
    for name, refused in (("make", "-O*"), ("ar", "*D")):
        (tmp_path / name).write_text(
            f'#!/bin/sh\n[ "$1" = --help ] && exit\n'
            f"for word; do case $word in {refused}) exit 2;; esac; done\n"
            f'exec {shutil.which(name)} "$@"\n'
        )
        (tmp_path / name).chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PKM4_BUILD": str(tmp_path / "build")}
    succeeds("test", "-p", "host", "-i", "1", TOYS / "sound/ref", env=env)


def test_setup_refuses_an_old_python_before_it_installs_anything(tmp_path):
    shutil.copytree(ROOT / ".ci", tmp_path / ".ci")
    (old := tmp_path / "old").write_text('#!/bin/sh\n[ "$1" = --version ] && echo Python 3.9.6\n')
    old.chmod(0o755)
    env = os.environ | {"PYTHON": str(old)}
    done = subprocess.run(
        ["sh", tmp_path / ".ci/setup.sh"], env=env, capture_output=True, text=True
    )
    assert done.returncode == 1 and not done.stdout and not (tmp_path / ".venv").exists()
    assert "is Python 3.9.6" in done.stderr and "make setup PYTHON=" in done.stderr


def test_the_version():
    assert re.fullmatch(r"pkm4 \d+\.\d+\.\d+( \(commit .*\))?\n", pkm4("--version").stdout)


def test_a_tuned_folder_runs_in_qemu():
    done = pkm4("test", "-p", "mps2-an386", "-i", "1", "ml-kem-768/m4")
    assert done.returncode == 0 and "the first known answer" in done.stdout, done.text
