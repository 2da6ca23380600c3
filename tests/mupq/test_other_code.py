"""Forks, libraries and checkouts as other people have them."""

import os
import shutil
import subprocess
import sys

import pytest
import yaml
from support import ROOT, blocks, follow, in_decaps, pkm4, placeholder, stored, succeeds

pytestmark = pytest.mark.slow

WORKFLOWS = ROOT / ".github/workflows"


def run(folder, *options, **more):
    return pkm4("test", "-p", "virtual", "-i", "1", *options, folder, **more)


def test_a_forks_common_code_is_named_used_and_recorded(tmp_path):
    folder = placeholder(tmp_path, in_decaps("sink = helper();"), head='#include "helper.h"')
    (common := tmp_path / "common").mkdir()
    (common / "helper.h").write_text("int helper(void);\n")
    (common / "helper.c").write_text("int helper(void) { return 1; }\n")
    (common / "own_test.c").write_text("#include <missing.h>\nint main(void) {}\n")
    assert "--common checkout builds with it" in run(folder).stdout
    done = pkm4("benchmarks", "-p", "virtual", "--common", "checkout", folder, cwd=tmp_path)
    assert done.returncode == 0 and "the common code of its own checkout" in done.stdout
    assert [r.conditions.common for r in stored(tmp_path / "benchmarks")] == ["checkout"]


def test_a_checkouts_keccak_takes_the_place_of_ours_only_when_asked(tmp_path):
    folder = placeholder(tmp_path)
    (common := tmp_path / "mupq/common").mkdir(parents=True)
    for name in ("keccak_portable.c", "fips202.c", "sponge.c", "sponge.h", "hash_cycles.h"):
        text = (ROOT / "common/symmetric" / name).read_text()
        (common / name).write_text(text.replace('"../', '"'))
    for choice in ("pkm4", "checkout"):
        options = "-p", "virtual", "--common", choice, "--results", tmp_path / choice
        warned = "is not used" in pkm4("benchmarks", *options, folder).stderr
        assert warned == (choice == "pkm4")
    (ours,), (theirs,) = stored(tmp_path / "pkm4"), stored(tmp_path / "checkout")
    assert theirs.operations["keypair"].cycles[0] > 1.5 * ours.operations["keypair"].cycles[0]


def test_libopencm3s_headers_reach_the_folder(tmp_path):
    library = tmp_path / "libopencm3"
    (library / "include/libopencm3/stm32").mkdir(parents=True)
    (library / "include/libopencm3/stm32/rng.h").write_text("#ifndef STM32F4\n#error\n#endif\n")
    placeholder(tmp_path, head="#include <libopencm3/stm32/rng.h>")
    for name in ("Makefile", "common"):
        (tmp_path / name).symlink_to(ROOT / name)
    goal = "obj/libcrypto_kem_mine_m4.a"
    subprocess.run(["make", "OPENCM3_DIR=libopencm3", goal], cwd=tmp_path, check=True)
    assert (tmp_path / goal).exists()


def test_the_flags_of_a_config_reach_the_host(tmp_path):
    config = "elf/crypto_kem_mine_m4_%.elf: CFLAGS += -DNEEDED -mthumb\n"
    head = "#ifndef NEEDED\n#error\n#endif"
    folder = placeholder(tmp_path, head=head, files={"config.mk": config})
    assert pkm4("test", "-p", "host", folder).returncode == 0


def test_a_clone_without_links_names_the_cause_and_the_cure(tmp_path):
    folder = tmp_path / "crypto_dh/x448/ref"
    shutil.copytree(ROOT / "crypto_dh/x448/ref", folder, symlinks=True)
    for link in folder.iterdir():
        target = link.readlink()
        link.unlink()
        link.write_text(str(target))
    assert "core.symlinks=true" in run(folder).stdout
    assert "core.symlinks=true" in pkm4("new", "crypto_dh/x448/mine", cwd=tmp_path).stderr


def test_the_manual_wraps_a_library(tmp_path):
    assert "wrapped - m4 SUCCESSFUL" in follow(blocks("other-code.md")[0], tmp_path)


def test_actionlint_accepts_the_workflows():
    path = os.pathsep.join([os.environ["PATH"], str(ROOT / ".venv/bin")])
    if not (program := shutil.which("actionlint", path=path)):
        pytest.skip("actionlint is not installed")
    done = subprocess.run([program, *WORKFLOWS.iterdir()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_reusable_workflows_scripts_write_before_and_after(tmp_path):
    workflow = yaml.safe_load((WORKFLOWS / "benchmarks.yml").read_text())
    given = yaml.safe_load(blocks("other-code.md", "yaml")[0])["jobs"]["cycles"]["with"]
    assert given.keys() <= workflow[True]["workflow_call"]["inputs"].keys()  # YAML reads `on` so
    steps = [step for job in workflow["jobs"].values() for step in job["steps"]]
    scripts = {step["name"]: step["run"] for step in steps if "name" in step}
    (tmp_path / "pkm4").symlink_to(ROOT)

    def step(name, **env):
        return follow(scripts[name].replace("pkm4/.venv/bin/python", sys.executable), tmp_path, env)

    for side, code in (("before", ""), ("after", "for (sink = 0; sink < 999; sink++) {}")):
        shutil.rmtree(tmp_path / "code", ignore_errors=True)
        placeholder(tmp_path / "code", in_decaps(code), name="one $(two)")
        for shard in "12":  # the second has nothing to do
            step(
                "Measure",
                SIDE=side,
                SHARD=shard,
                SHARDS="2",
                BOARD="virtual",
                OPTIONS=given["options"],
            )
    summary = tmp_path / "summary.md"
    step("Compare", LIMIT="", GITHUB_STEP_SUMMARY=str(summary))
    assert "# Before and After" in summary.read_text() and "Decapsulation" in summary.read_text()
    with pytest.raises(AssertionError, match="past the limit of 1%"):
        step("Compare", LIMIT=given["max-regression"], GITHUB_STEP_SUMMARY=str(summary))


@pytest.mark.parametrize("platform", ["virtual", "host"])
def test_a_folder_may_declare_randombytes_itself(platform, tmp_path):
    folder = placeholder(tmp_path)
    text = (source := folder / "kem.c").read_text()
    declared = "void randombytes(unsigned char *, size_t);"
    source.write_text(text := text.replace('#include "randombytes.h"', declared))
    done = succeeds("test", "-p", platform, "-i", "2", folder)
    source.write_text(text.replace("size_t);", "unsigned long long);"))
    done = pkm4("test", "-p", platform, "-i", "2", folder)
    assert ("a length of 64 bits" in done.stdout) == (platform == "virtual")


def test_a_checkout_whose_submodule_is_empty(tmp_path):
    folder = placeholder(tmp_path, in_decaps("sink = forks();"), head="int forks(void);")
    for name in ("common", "mupq"):
        (tmp_path / name).mkdir()
    (tmp_path / "common/forks.c").write_text("int forks(void) { return 1; }\n")
    for name in "abc":
        (tmp_path / f"common/{name}.c").write_text('#include "in_the_submodule.h"\n')
    command = "test", "-p", "virtual", "-i", "1", "--common", "checkout", folder
    done = pkm4(*command)
    assert done.returncode == 0 and "for want of its mupq submodule" in done.stderr, done.text
    (tmp_path / "common/forks.c").write_text("not C\n")
    assert "forks.c:1" in pkm4(*command).stdout
