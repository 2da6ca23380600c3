"""The Makefile as pqm4's users call it."""

import os
import shutil
import subprocess

import pytest
from support import ROOT, TOYS, pkm4, stored, toy_copy


@pytest.fixture
def tree(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "common", tmp_path / "common")
    toy_copy("sound/ref", tmp_path / "crypto_kem/toy/ref")
    (tmp_path / "crypto_kem/toy/linked").symlink_to("ref")
    return tmp_path


def make(tree, *arguments, status=0):
    env = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    command = ["make", "-j2", *arguments]
    done = subprocess.run(command, cwd=tree, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_an_image_speaks_pqm4s_protocol(tree):
    target = "crypto_kem_toy_linked"
    make(tree, "PLATFORM=stm32f4discovery", "MUPQ_ITERATIONS=2", f"elf/{target}_speed.elf")
    lines = pkm4("run", tree / f"elf/{target}_speed.elf").stdout.splitlines()
    labels = [line for line in lines if not line.isdigit()]
    one = ["keypair cycles:", "encaps cycles:", "decaps cycles:", "OK KEYS", "", "+"]
    assert labels == ["=" * 26, *one, *one, "#"] and len(lines) == len(labels) + 6

    make(tree, f"bin/{target}_test.bin")
    text = pkm4("run", tree / f"bin/{target}_test.bin").stdout
    assert text.count("OK") == 30 and "ERROR" not in text


def test_only_what_a_change_touches_is_built_again(tree):
    first = make(tree, "toy")
    assert first.count("obj/plain/common/symmetric/fips202.c.o") == 1 and "warning" not in first
    assert "obj/" not in make(tree, "toy")
    with (tree / "crypto_kem/toy/ref/planted.c").open("a") as file:
        file.write("int more;\n")
    again = make(tree, "toy")
    assert "planted.c.o" in again and "kem.c.o" not in again and "common/" not in again
    assert "kem.c.o" in make(tree, "OPT_SIZE=1", "elf/crypto_kem_toy_ref_test.elf")


def test_collective_targets_and_clean(tree):
    (tree / "crypto_kem/toy/linked").unlink()
    toy_copy("sound/ref", tree / "crypto_kem/$(shell touch hit)/a b")
    (tree / "benchmarks").mkdir()
    make(tree, "PLATFORM=mps2-an386", "all", "testvectors", "toy-hex")
    made = ["obj/libcrypto_kem_toy_ref.a", "bin/crypto_kem_toy_ref_stack.hex"]
    made += ["bin-host/crypto_kem_toy_ref_testvectors", "bin/crypto_kem_toy_ref_hashing.bin"]
    assert all((tree / name).exists() for name in made)
    make(tree, "clean")
    assert {path.name for path in tree.iterdir()} == {
        "Makefile",
        "benchmarks",
        "common",
        "crypto_kem",
    }


def test_other_platforms_are_not_supported_yet(tree):
    assert "not supported yet" in make(tree, "PLATFORM=nucleo-l476rg", status=2)


@pytest.mark.skipif(not os.environ.get("OPENCM3_DIR"), reason="OPENCM3_DIR is not set")
@pytest.mark.parametrize("clock", [24, 168])
def test_libopencm3_gives_the_same_cycles(clock, tmp_path):
    # With wait states, where code lies among flash's lines moves a count as short as the toy's.
    folders = ["sikep434/m4", TOYS / "sound/ref"] if clock == 24 else ["sikep434/m4"]
    for name, env in (("theirs", {}), ("ours", {"OPENCM3_DIR": ""})):
        options = "-p", "virtual", "--clock", clock, "--nohashing", "--results", tmp_path / name
        assert pkm4("benchmarks", *options, *folders, env=env).returncode == 0
    for theirs, ours in zip(stored(tmp_path / "theirs"), stored(tmp_path / "ours"), strict=True):
        assert (theirs.conditions.hal, ours.conditions.hal) == ("libopencm3", "pkm4")
        for name, samples in ours.operations.items():
            assert theirs.operations[name].cycles == pytest.approx(samples.cycles, rel=0.001)
