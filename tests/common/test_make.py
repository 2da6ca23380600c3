"""The Makefile as pqm4's users call it."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, TOYS, pkm4, stored, succeeds, toy_copy

from mupq.catalog import targets

pytestmark = pytest.mark.slow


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


def test_a_wrong_platform_is_refused(tree):
    assert "is not a platform: use one of" in make(tree, "PLATFORM=nucleo-f401re", status=2)
    assert "need a virtual board" in make(
        tree, "PLATFORM=nucleo-l476rg", "run-speed-tests", status=2
    )


def test_the_programs_that_test_a_board(tree):
    make(
        tree, "bin/boardtest.bin", "elf/boardtest-fast.elf", "elf/aestest.elf", "elf/keccaktest.elf"
    )
    for name in ("bin/boardtest.bin", "elf/boardtest-fast.elf"):
        greeting, *lines = succeeds("run", tree / name).stdout.splitlines()
        said = dict(zip(lines[::2], map(int, lines[1::2]), strict=True))
        assert greeting == "Hello world" and 100_000 < said["Stack Size"] < 112 << 10
        assert said["stackusage2"] - said["stackusage1"] == 400
        assert said["ram2 load"] - said["ram1 load"] == pytest.approx(1024, abs=8)
        assert said["ramccm store"] == pytest.approx(said["ram1 store"], abs=8)
    for name in ("aestest", "keccaktest"):
        assert succeeds("run", tree / f"elf/{name}.elf").stdout.endswith("ALL GOOD!\n###\n")


@pytest.mark.parametrize("platform", ["virtual", "mps2-an386"])
def test_the_run_targets_keep_what_is_printed(platform, tree):
    (tree / "crypto_kem/toy/linked").unlink()
    toy_copy("broken/secret", tree / "crypto_kem/wrong/m4")
    options = f"PLATFORM={platform}", f"PYTHON={sys.executable}", f"PYTHONPATH={ROOT}"
    make(tree, *options, "run-toy-speed-tests", "run-toy-stack-tests")
    speed, stack = (
        tree / f"benchmarks/{k}/crypto_kem/toy/ref/frommake" for k in ("speed", "stack")
    )
    assert "decaps cycles:" in speed.read_text() and stack.read_text().split()[0] == "text"
    assert "| toy | ref | " in pkm4("convert", "md", cwd=tree).stdout
    assert "ERROR KEYS" in make(tree, *options, "run-speed-tests", status=2)
    assert not (tree / "benchmarks/speed/crypto_kem/wrong/m4/frommake").exists()


def test_build_everything_needs_no_board(tree):
    command = sys.executable, ROOT / "build_everything.py", "-p", "nucleo-l4r5zi", "-i", "2"
    subprocess.run([*command, "-u", "/dev/none", "toy/ref"], cwd=tree, check=True)
    assert len([*tree.glob("elf/*"), *tree.glob("bin/*.bin"), *tree.glob("bin/*.hex")]) == 15
    assert pkm4("run", tree / "bin/crypto_kem_toy_ref_speed.bin").stdout.count("OK KEYS") == 2


def test_a_label_that_is_called_gets_a_functions_type(tree):
    """Which binutils 2.44 insists on. A table in the code must keep its even address."""
    folder = toy_copy("sound/frame", tree / "crypto_kem/old/m4")
    source = (folder / "planted.S").read_text().replace(".type planted, %function", "")
    source = source.replace("planted:", ".global table; table: .word 0; planted: ldr r0, =table")
    (folder / "planted.S").write_text(source)
    make(tree, target := "elf/crypto_kem_old_m4_speed.elf")
    listed = subprocess.check_output(["arm-none-eabi-readelf", "-s", tree / target], text=True)
    assert re.search(r"[13579bdf] +0 FUNC .* planted\n", listed)
    assert re.search(r"[02468ace] +0 NOTYPE .* table\n", listed)
    assert "OK KEYS" in pkm4("run", tree / target).stdout


STM32 = [(b.platforms[0], c.mhz) for b in targets.boards().values() if b.opencm3 for c in b.clocks]


@pytest.mark.skipif(not os.environ.get("OPENCM3_DIR"), reason="OPENCM3_DIR is not set")
@pytest.mark.parametrize(("platform", "clock"), STM32)
def test_libopencm3_gives_the_same_cycles(platform, clock, tmp_path):
    for name, env in (("theirs", {}), ("ours", {"OPENCM3_DIR": ""})):
        options = "-p", platform, "--clock", clock, "--nohashing", "--results", tmp_path / name
        succeeds("benchmarks", *options, "sikep434/m4", "x25519/m4", env=env)
    for theirs, ours in zip(stored(tmp_path / "theirs"), stored(tmp_path / "ours"), strict=True):
        assert (theirs.conditions.hal, ours.conditions.hal) == ("libopencm3", "pkm4")
        for name, samples in ours.operations.items():
            assert theirs.operations[name].cycles == pytest.approx(samples.cycles, rel=0.001)


def test_every_stm32_board_has_that_hal_and_any_other_says_that_it_has_not():
    assert all(b.opencm3 for b in targets.boards().values() if "stm32" in repr(b.virtual))
    done = pkm4("test", "-p", "mps2-an386", "-i", "1", TOYS / "sound/ref", env={"OPENCM3_DIR": "/"})
    assert done.returncode == 0 and "OPENCM3_DIR is ignored" in done.stderr
