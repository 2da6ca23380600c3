"""Every command in the manual runs, and every link in it resolves.

A page's shell and Python blocks run in order, in a copy of the checkout as `make setup` leaves it.
A block runs by default unless a table below names it. Each key is a piece of the block's text.
"""

import functools
import itertools
import os
import re
import shlex
import shutil
import subprocess
import venv
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from support import ROOT

from mupq.catalog import targets
from mupq.platforms.attached import is_attached
from mupq.system import paths

# Blocks that run only with --full.
SLOW = (
    "make bench",
    "ed448/m4 --memory",
    "ed448/m4small --profile",
    "sikep434/m4 --profile",
    "sikep434compressed/m4 --profile",
    "sikec_phases.py",
    "rlwe512ct/m4 -i 100",
    "asmgen.rlwe.failure",
    "asmgen.field",
    "rsa1024-oaep/m4 --keygen",
    "mupq.tools.speed",
    "pkm4 leakage kem",
    "x448 --results before",
    "tests/test_stack_wiped.py",
    "--psa --to with-psa",
)

# Blocks that another test runs.
RUN_ELSEWHERE = {
    "mupq new crypto_kem/myscheme/ref": "tests/mupq/commands/test_contributing.py",
    "myscheme/m4 --results benchmarks-before": "tests/mupq/commands/test_contributing.py",
    "myscheme/m4 --function": "tests/mupq/commands/test_contributing.py",
    "testvectors.py myscheme/m4": "tests/mupq/commands/test_contributing.py",
    "--baseline benchmarks-before": "tests/mupq/commands/test_contributing.py",
    "common/boards/small": "tests/test_architecture.py",
    "from asmgen.m4 import": "tests/asmgen/test_asmgen_guide.py",
    "cp -r docs/firmware product": "tests/families/curve448/test_firmware_example.py",
    "cp docs/firmware/* example": "tests/families/curve448/test_firmware_example.py",
    "docs/secure-boot/* boot": "tests/mupq/export/test_secure_boot.py",
    "--write-kat myscheme.rsp": "tests/mupq/checks/test_answers.py",
    "crypto_dh/wrapped/m4": "tests/mupq/test_other_code.py",
    "--function x25519_fe_mul": "tests/proofs/test_prove_command.py",
    "mkdir gate": "tests/mupq/workbench/test_campaign_commands.py",
    "pkm4 leakage gate": "tests/mupq/workbench/test_campaign_commands.py",
    "' gate/and.S": "tests/mupq/workbench/test_campaign_commands.py",
    "pkm4 prove field": "tests/proofs/test_prove_command.py",
    "cat > field/add.S": "tests/proofs/test_prove_command.py",
    "--results paper": "tests/mupq/report/test_paper_tables.py",
    "random:32 --results before": "tests/mupq/report/test_paper_tables.py",
    "mkdir adder": "tests/mupq/test_call.py",
    "pkm4 call adder": "tests/mupq/test_call.py",
    "cat > test_add.py": "tests/mupq/test_call.py",
}

# Blocks that no test can run.
NOT_RUN = {
    "-p stm32f4discovery": "it needs a board",
    "--baseline benchmarks-board": "it needs results from a board",
    "OPENCM3_DIR=": "it needs libopencm3",
    "kyber768/m4fspeed": "it needs an old checkout of pqm4",
    "--memory mine/m4": "it shows the output for a faulty folder of the reader's",
    "pkm4 calibrate DIR": "it is a synopsis",
    "pkm4 run IMAGE": "it is a synopsis",
}

# Single lines that are left out, while the rest of their block runs.
LINES_NOT_RUN = {
    "~/pqm4": "it needs a checkout of pqm4",
    "make check": "it would start this test again",
    "make prove": "CI runs it",
    "pytest tests/families/curve448 --full": "those tests are part of this run",
    "mupq area": "it needs Yosys",
}

# Programs that a block needs and `make setup` does not install. Its page is skipped without them.
NEEDS = {
    "pdflatex": "pdflatex",
    "openssl genpkey": "openssl",
    "avr-gcc": "avr-gcc",
    "virtual-atmega": "avr-gcc",
    "--compiler clang": "clang",
    "PLATFORM=verilator": "verilator",
    "PLATFORM=linux-armv7": "arm-linux-gnueabihf-gcc",
    "/aarch64": "aarch64-linux-gnu-gcc",
}

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*/*.md"))]
INDEX = ROOT / "docs/README.md"
COMMAND = re.compile(r"(\w+=\S* )*(python3?|\.venv/bin/\S+|pkm4|make) ")
MARKDOWN = MarkdownIt().enable("table")


@dataclass(frozen=True)
class Block:
    page: str
    text: str
    is_python: bool

    def has(self, keys):
        return any(key in self.text for key in keys)

    @property
    def runs_here(self):
        return not self.has(RUN_ELSEWHERE | NOT_RUN)

    @property
    def script(self):
        if self.is_python:
            return f".venv/bin/python -c {shlex.quote(self.text)}"
        lines = re.sub(r" \[-.*?\]", "", self.text).splitlines()  # without any [--optional] part
        return "\n".join(line for line in lines if not any(key in line for key in LINES_NOT_RUN))

    @property
    def commands(self):
        """The words of each call of Python, pkm4 or make, up to any redirection or pipe."""
        lines = [] if self.is_python else self.text.replace("\\\n", " ").splitlines()
        split = (shlex.split(line, comments=True) for line in lines if COMMAND.match(line))
        return [list(itertools.takewhile(lambda w: w[0] not in "<>|&;", words)) for words in split]


def blocks_of(page, text):
    """A fence without a language is shell if it starts with a command or a prompt."""
    for fence in MARKDOWN.parse(text):
        if fence.type != "fence":
            continue
        language, content = fence.info.strip(), fence.content
        if language == "console" or content.startswith("$ "):
            yield Block(page, "\n".join(re.findall(r"(?m)^\$ (.*)", content)), False)
        elif language in ("sh", "bash", "shell") or (not language and COMMAND.match(content)):
            yield Block(page, content, False)
        elif language in ("python", "py"):
            yield Block(page, content, True)


BLOCKS = [block for page in PAGES for block in blocks_of(page.name, page.read_text())]


def made(directory, names):
    """What a fresh checkout lacks. Below the top, `build` is source code."""
    outputs = (
        ["build", "benchmarks", "benchmarks-*", "elf", "obj"] if Path(directory) == ROOT else []
    )
    return shutil.ignore_patterns(".*", *outputs)(directory, names)


class Reader:
    """Someone with a fresh checkout, whose python3 is the system's and has no packages."""

    def __init__(self, top, env):
        self.top, self.env = top, env
        shutil.copytree(ROOT, top, symlinks=True, ignore=made)
        (top / ".venv").symlink_to(ROOT / ".venv")
        # The real script would rebuild the shared environment for this new path.
        (top / ".ci").mkdir()
        (top / ".ci/setup.sh").touch()
        self.output_of = functools.cache(self.run)

    def run(self, script):
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(
            command,
            cwd=self.top,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout

    def check(self, words, folders_exist=False):
        """Shows that a command starts and knows its options, without doing its work."""
        start = next(k for k, word in enumerate(words) if "=" not in word)
        program, *arguments = words[start:]
        if program == "make":
            self.output_of(shlex.join([*words, "--dry-run"]))
        elif arguments[:2] == ["-m", "pytest"]:
            files = [word for word in arguments if word.startswith("tests/")]
            ending = [*arguments[2:], "--collect-only"] if files else ["--version"]
            self.output_of(shlex.join([*words[: start + 3], *ending]))
        elif arguments[0].startswith("tests/"):  # a script there has no --help
            script = Path(arguments[0])
            load = f"import sys; sys.path[0] = '{script.parent}'; import {script.stem}"
            self.output_of(shlex.join([*words[: start + 1], "-c", load]))
        else:
            length = 3 if arguments[:2] == ["-m", "mupq"] else 2 if arguments[0] == "-m" else 1
            usage = self.output_of(shlex.join([program, *arguments[:length], "--help"]))
            option = r"(?<![\w-])--?[a-z][\w-]*"
            given = set(re.findall(option, " ".join(arguments[length:])))
            assert given <= set(re.findall(option, usage)), shlex.join(words)
            if folders_exist and "--list" in usage:
                self.output_of(shlex.join([*words, "--list"]))


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    if not (ROOT / ".venv/installed").exists():
        pytest.skip("make setup has not run in this checkout")
    top = tmp_path_factory.mktemp("system")
    venv.create(top, symlinks=True)  # the interpreter that .venv was made from, without packages
    (top / "bin/pkm4").write_text('#!/bin/sh\nexec python3 -m mupq "$@"\n')
    (top / "bin/pkm4").chmod(0o755)
    ours = (ROOT / ".venv/bin").resolve()
    path = [part for part in os.get_exec_path() if Path(part).resolve() != ours]
    inherited = "PYTHON", "PYTEST", "VIRTUAL_ENV", "MAKE", "MFLAGS"
    return {name: value for name, value in os.environ.items() if not name.startswith(inherited)} | {
        "PATH": os.pathsep.join([str(top / "bin"), *path]),
        "PKM4_BUILD": str(paths.build_root()),  # what other tests have built is the same
    }


@pytest.fixture(scope="module")
def reader(env, tmp_path_factory):
    """For commands that write nothing."""
    return Reader(tmp_path_factory.mktemp("manual") / "pkm4", env)


def walks():
    """A page's quick blocks, and for --full all its blocks if some are slow."""
    for page in PAGES:
        blocks = [block for block in BLOCKS if block.page == page.name and block.runs_here]
        quick = [block for block in blocks if not block.has(SLOW)]
        if quick:
            yield pytest.param(quick, id=page.name)
        if quick != blocks:
            yield pytest.param(blocks, id=f"{page.name}-slow", marks=pytest.mark.full)


@pytest.mark.parametrize("blocks", list(walks()))
def test_the_blocks_of_a_page_run(blocks, env, tmp_path):
    if is_attached(targets.usual()):
        pytest.skip("a command without -p would flash the attached board")
    for key, program in NEEDS.items():
        if any(key in block.text for block in blocks) and not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    reader = Reader(tmp_path / "pkm4", env)
    for block in blocks:
        reader.run(block.script)
    shutil.rmtree(reader.top)


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted({block.page for block in BLOCKS if block.commands}))
def test_the_commands_that_do_not_run_by_default_start(page, reader):
    for block in BLOCKS:
        is_slow = block.runs_here and block.has(SLOW)
        if block.page == page and (is_slow or not block.runs_here):
            for words in block.commands:
                is_left_out = any(key in " ".join(words) for key in LINES_NOT_RUN)
                reader.check(words, folders_exist=is_slow and not is_left_out)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("python3 -m asmgen.rlwe.failure", "ModuleNotFoundError"),
        ("python3 tests/test_stack_wiped.py", "ModuleNotFoundError"),
        ("pkm4 call x448/m4 f --no-such-option", "--no-such-option"),
        ("python3 test.py x449/m4", "no scheme or folder"),
        ("make benches", "No rule"),
    ],
)
def test_a_wrong_command_is_caught(command, complaint, reader):
    (block,) = blocks_of("page.md", f"1. Type:\n\n   ```\n   {command} > out  # why\n   ```\n")
    with pytest.raises(AssertionError, match=complaint):
        reader.check(*block.commands, folders_exist=True)


def test_the_tables_name_only_what_exists():
    keys = *SLOW, *RUN_ELSEWHERE, *NOT_RUN, *LINES_NOT_RUN, *NEEDS
    assert [key for key in keys if not any(key in block.text for block in BLOCKS)] == []
    for block in BLOCKS:
        for key, test in RUN_ELSEWHERE.items():
            if key in block.text:
                assert block.page in (ROOT / test).read_text(), f"{test} does not read {block.page}"


@functools.cache
def anchors(page):
    """As GitHub makes them from the headings."""
    found = []
    for opening, heading in itertools.pairwise(MARKDOWN.parse(page.read_text())):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            names = itertools.chain([name], (f"{name}-{k}" for k in itertools.count(1)))
            found.append(next(name for name in names if name not in found))
    return found


def broken_links(page):
    children = (
        child for token in MARKDOWN.parse(page.read_text()) for child in token.children or ()
    )
    for link in filter(None, (child.attrGet("href") or child.attrGet("src") for child in children)):
        url = urlsplit(link)
        target = page.parent / unquote(url.path) if url.path else page
        has_headings = url.fragment and target.suffix == ".md"
        if url.scheme:
            continue
        if not target.exists() or (has_headings and unquote(url.fragment) not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", [*PAGES, INDEX, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links_resolve(page):
    assert list(broken_links(page)) == []


def test_the_index_lists_every_page():
    linked = {INDEX.parent / link for link in re.findall(r"\]\((.*?)\)", INDEX.read_text())}
    assert set(PAGES[2:]) <= linked


def test_a_broken_link_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `m4` folder's C\n\n[a](#the-m4-folders-c) [b](page.md#gone) ![c](gone.svg)\n\n"
        "| x |\n|---|\n| [d](gone.md) |\n"
    )
    assert list(broken_links(page)) == ["page.md#gone", "gone.svg", "gone.md"]
