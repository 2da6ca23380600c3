"""The path to a CW308T target, through a stand-in for the chipwhisperer package."""

import os

import pytest
from support import ROOT, TOYS, pkm4, stored

pytestmark = pytest.mark.slow

TOY = TOYS / "sound/ref"


def on_target(top, board, *arguments, packages=ROOT / "tests/helpers/stand_in_packages", **env):
    env["PYTHONPATH"] = f"{packages}{os.pathsep}{ROOT}"
    return pkm4(*arguments, "-p", f"cw308t-{board}", TOY, cwd=top, env=env)


@pytest.mark.parametrize(("board", "chip"), [("stm32f3", "stm32f303"), ("stm32f415", "stm32f415")])
def test_a_target_gives_what_its_twin_does(board, chip, tmp_path):
    done = on_target(tmp_path, board, "benchmarks", "--probe", "50203120", CW_CHIP=chip)
    assert done.returncode == 0 and "scope.gain" not in done.text, done.text
    pkm4("benchmarks", "-p", f"virtual-cw308t-{board}", "--results", tmp_path / "twin", TOY)
    (real,), (twin,) = stored(tmp_path / "benchmarks"), stored(tmp_path / "twin")
    assert (real.conditions.cycles, real.conditions.clock_mhz) == ("measured", 7.3728)
    assert real.operations == twin.operations


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({}, ["no ChipWhisperer opens", "-p virtual-cw308t-stm32f3", "Is it connected?"]),
        ({"CW_CHIP": "stm32f415"}, ["0x413, not an STM32F303 (0x422); nothing was erased"]),
        ({"CW_CHIP": "stm32f303", "CW_FAULT": "no power"}, ["has power", "Failed to detect chip"]),
        ({"CW_CHIP": "stm32f303", "CW_FAULT": "unplugged"}, ["the ChipWhisperer is gone"]),
    ],
)
def test_each_fault_is_named(env, words, tmp_path):
    done = on_target(tmp_path, "stm32f3", "test", **env)
    assert done.returncode == 1 and all(word in done.stderr for word in words), done.text
    assert (tmp_path / "erased").exists() == (env.get("CW_FAULT") == "unplugged")


def test_without_the_package_it_says_how_to_get_it(tmp_path):
    (tmp_path / "chipwhisperer.py").write_text("import a_module_that_is_missing\n")
    done = on_target(tmp_path, "stm32f3", "test", packages=tmp_path)
    assert done.returncode == 1 and "pip install chipwhisperer" in done.stderr
