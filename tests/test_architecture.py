"""The shape that docs/internals/architecture.md describes, and what it is for."""

import ast
import graphlib
import json
import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT, empty_build, pkm4, stored, toy_copy

from mupq.catalog import targets


def imports(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("top", ["asmgen", "proofs"])
def test_no_package_imports_in_a_circle(top):
    graph = {}
    for file in (ROOT / top).rglob("*.py"):
        part = file.relative_to(ROOT / top).parts[0].removesuffix(".py")
        used = {
            name.split(".")[1] for name in imports(file.read_text()) if name.startswith(f"{top}.")
        }
        graph.setdefault(part, set()).update(used - {part})
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > 5


def test_the_proofs_know_nothing_of_the_generator():
    for package in ("proofs", "mupq"):  # the first uses the second
        for file in (ROOT / package).rglob("*.py"):
            assert not any(name.startswith("asmgen") for name in imports(file.read_text())), file


STAGES = (  # a module of mupq imports only from its own line, and those before it
    "errors", "system", "catalog", "records", "build", "board", "store", "gdb", "platforms", "rig",
    "checks", "measure", "report", "workbench", "export", "commands cli", "tools",
)  # fmt: skip
KINDS = {"linux", "is_hardware", "virtual", "attached", "bootloader", "chipwhisperer", "program"}
CLASSES = {"Linux", "Program", "Probed", "Bootloaded", "ChipWhisperer"}


def stage_of(name):
    return next(k for k, names in enumerate(STAGES) if name in names.split())


def breaches(module, text):
    """Of the rules for a module of mupq, such as "report"."""
    is_above = stage_of(module) > stage_of("platforms")
    names = set(targets.by_platform()) | {file.name for file in (ROOT / "sim/chips").iterdir()}
    for name in imports(text):
        if name.startswith("mupq.") and stage_of(name.split(".")[1]) > stage_of(module):
            yield f"imports {name}, of a later stage"
        if is_above and name.rpartition(".")[2] in CLASSES:
            yield f"imports the platform {name}"
    for node in ast.walk(ast.parse(text)) if is_above else ():
        if isinstance(node, ast.Attribute) and node.attr in KINDS:
            yield f"asks for .{node.attr}, and not for an ability"
        if isinstance(node, ast.Constant) and node.value in names:
            yield f"names {node.value}"
        if isinstance(node, ast.Call) and re.match(
            r"(isinstance|type)\(.*platform", ast.unparse(node)
        ):
            yield "tests a platform's class"


def test_mupq_flows_one_way_and_asks_platforms_only_what_they_can_do():
    tops = set()
    for file in (ROOT / "mupq").rglob("*.py"):
        if not (top := file.relative_to(ROOT / "mupq").parts[0].removesuffix(".py")).startswith(
            "_"
        ):
            tops.add(top)
            assert not list(breaches(top, file.read_text())), file
    assert len(tops) <= 18


@pytest.mark.parametrize(
    "line",
    [
        "from mupq.report import convert",
        "from mupq.platforms.linux import Linux",
        "rig.platform.target.linux",
        "processor.is_hardware",
        "rig.platform.name == 'host'",
        "isinstance(rig.platform, Virtual)",
    ],
)
def test_a_breach_of_those_rules_is_seen(line):
    assert len(list(breaches("checks", line))) == 1


def test_the_core_names_no_chip():
    for file in (*(ROOT / "sim/cores").rglob("*.[ch]"), *(ROOT / "sim/observers").iterdir()):
        assert not re.search(r"(?i)stm32|f407|l4r5|sram[123]|\bccm", file.read_text()), file


def test_the_observers_serve_another_core(tmp_path):
    toy, program = ROOT / "tests/sim/cortex_m4/toy_core", tmp_path / "toy"
    sources = [toy / "core.c", *(ROOT / "sim/observers").glob("*.c")]
    flags = "-Wall", "-Wextra", "-Werror", f"-I{toy}", f"-I{ROOT / 'sim'}"
    subprocess.run(["cc", *flags, *sources, "-o", program], check=True)
    said = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    assert said == "function 0 took 4\nfunction 1 took 5\nleak at 100 from 1\n"


@pytest.fixture
def checkout(tmp_path):
    for name in ("mupq", "common", "sim"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Makefile", tmp_path)
    empty_build(tmp_path / "build")
    toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    return tmp_path


DIGESTS = """
import json
from mupq.store import digests
from mupq.catalog import targets
from mupq.board.binding import model_digest
boards = {"f4": targets.board("stm32f4discovery"), "l4": targets.board("nucleo-l4r5zi")}
print(json.dumps({f"{name} model": model_digest(board.chip) for name, board in boards.items()}
    | {f"{name} common": digests.common_digest(board) for name, board in boards.items()}))
"""
BOTH_MODELS, BOTH_COMMON = {"f4 model", "l4 model"}, {"f4 common", "l4 common"}
STALE_AFTER = {
    "sim/cores/cortex-m4/core/decode_memory.c": BOTH_MODELS,  # the cost of an LDM
    "sim/cores/cortex-m4/core/exceptions.c": BOTH_MODELS,
    "sim/chips/stm32/rng.c": BOTH_MODELS,
    "sim/chips/stm32f4/clocks.c": {"f4 model"},
    "sim/chips/stm32l4r5/chip.h": {"l4 model"},
    "sim/chips/stm32l4r5/calibration.csv": set(),
    "sim/cores/cortex-m4/watch/instructions.c": set(),
    "sim/observers/profile.c": set(),
    "sim/cores/another/core.c": set(),
    "common/harness/call.c": BOTH_COMMON,
    "common/symmetric/keccak_m4.S": BOTH_COMMON,
    "common/make/compile.mk": BOTH_COMMON,
    "common/processors/cortex-m4/trampoline.S": BOTH_COMMON,
    "common/boards/nucleo-l4r5zi/board.c": {"l4 common"},
    "common/processors/hosted/call.c": set(),
    "common/symmetric/sha256_another.S": set(),
}


def test_a_change_makes_only_the_figures_stale_that_it_can_move(checkout):
    def digests():
        return json.loads(subprocess.check_output([sys.executable, "-c", DIGESTS], cwd=checkout))

    before = digests()
    for name, due in STALE_AFTER.items():
        (checkout / name).parent.mkdir(exist_ok=True)
        with (checkout / name).open("a") as file:
            file.write("\n")
        after = digests()
        assert {key for key in after if after[key] != before[key]} == due, name
        before = after


@pytest.mark.slow
def test_the_manuals_example_adds_a_board(checkout):
    (script,) = re.findall(
        r"(?s)```sh\n(.*?)```", (ROOT / "docs/platforms/adding-a-board.md").read_text()
    )
    script = script.replace("python3", sys.executable).replace("x448/m4", "toy")
    subprocess.run(["sh", "-ec", script], cwd=checkout, check=True)
    (record,) = stored(checkout / "benchmarks")
    assert (record.conditions.platform, record.conditions.board) == ("virtual-small", "small")
    assert record.operations["encaps"].cycles
    target = "elf/crypto_kem_toy_m4_test.elf"
    subprocess.run(["make", "PLATFORM=virtual-small", target], cwd=checkout, check=True)
    assert (
        "virtual-small at 24 MHz"
        in pkm4("convert", "md", "--results", checkout / "benchmarks").stdout
    )


@pytest.mark.slow
def test_a_folders_name_gives_its_processor(checkout):
    """The second processor is the Cortex-M4 under another name, on a copy of the Discovery."""
    common = checkout / "common"
    processor = shutil.copytree(common / "processors/cortex-m4", common / "processors/twin")
    board = shutil.copytree(common / "boards/stm32f4discovery", common / "boards/twin")
    for file, old, new in (
        (processor / "processor.toml", '["*"]', '["twin*"]'),
        (board / "board.toml", '"cortex-m4"', '"twin"'),
        (board / "board.toml", 'platform = "', 'platform = "twin-'),
    ):
        file.write_text(file.read_text().replace(old, new))
    for name in ("ref", "twinfast", "avx2"):
        toy_copy("sound/ref", checkout / "crypto_kem/toy" / name)

    def run(*arguments):
        return pkm4("test", *arguments, cwd=checkout, env={"PYTHONPATH": str(checkout)}).stdout

    def made(platform):
        command = ["make", "-n", f"PLATFORM={platform}", "libs"]
        said = subprocess.check_output(command, cwd=checkout, text=True)
        return sorted(set(re.findall(r"libcrypto_kem_toy_(\w+)\.a", said)))

    assert re.findall(r"toy/(\w+)", run("--list", "toy")) == made("virtual") == ["m4", "ref"]
    twins = re.findall(r"toy/(\w+)", run("--list", "-p", "twin-virtual"))
    assert twins == made("twin-virtual") == ["ref", "twinfast"]
    said = run("--constant-time", "toy/m4", "toy/twinfast")
    assert said.count("Running on") == 2 and "2 passed" in said
    assert len(list(checkout.glob("build/twin-*/elf/*twinfast_secrets.elf"))) == 1
