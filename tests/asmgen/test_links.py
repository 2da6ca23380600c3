"""python -m asmgen on a small project of its own, as someone who adds a family would run it."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT

DECLARED = """
[groups]
core = ["toy.c", "@base/all", { "api.h" = "generated/api{n}.h" }]

[[schemes]]
path = "crypto_kem/toy{n}"
for_each = [{ n = "1" }, { n = "2" }]
folders.ref = ["@core"]
folders.m4 = ["@core", "@base/all", "fast.c"]
"""
JOBS = """
from asmgen.text import c_file

def headers():
    return {f"families/toy/generated/api{n}.h": c_file("toy", f"#define N {n}") for n in (1, 2)}

JOBS = {"toy-headers": headers}
"""
M4 = "crypto_kem/toy1/m4"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def asmgen(root, *arguments):
    command = [sys.executable, "-B", "-m", "asmgen", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def state(root):
    paths = (path for path in root.rglob("*") if path.is_symlink() or path.is_file())
    return {path: path.readlink() if path.is_symlink() else path.read_bytes() for path in paths}


@pytest.fixture
def root(tmp_path):
    shutil.copytree(ROOT / "asmgen", tmp_path / "asmgen", ignore=shutil.ignore_patterns("jobs.py"))
    files = {
        "asmgen/toy/jobs.py": JOBS,
        "families/toy/folders.toml": DECLARED,
        "families/toy/toy.c": "toy",
        "families/toy/fast.c": "fast",
        "families/base/folders.toml": '\ufeff[groups]\r\nall = ["base.h"]\r\n',
        "families/base/base.h": "base",
    }
    write(tmp_path, files)
    assert asmgen(tmp_path)[0] == 0
    return tmp_path


def test_a_family_is_its_own_two_files(root):
    assert {
        path.name: str(path.readlink()) for path in (root / "crypto_kem/toy2/m4").iterdir()
    } == {
        "api.h": "../../../families/toy/generated/api2.h",
        "base.h": "../../../families/base/base.h",
        "fast.c": "../../../families/toy/fast.c",
        "toy.c": "../../../families/toy/toy.c",
    }
    assert "#define N 1" in (root / "crypto_kem/toy1/ref/api.h").read_text()
    for selection in (), ("toy",), ("toy-headers",), ("base",), ("--links",):
        assert asmgen(root, "--check", *selection) == (0, "")
    assert "no job is called tot; there are toy, toy-headers" in asmgen(root, "tot")[1]


def test_one_package_runs_without_the_others(root):
    write(root, {"asmgen/other/jobs.py": "raise SystemExit('unfinished')"})
    (root / "families/toy/generated/api1.h").unlink()
    assert asmgen(root, "toy") == (0, "families/toy/generated/api1.h\n")


def test_the_check_names_each_fault_and_the_generator_repairs_it(root):
    good, generated = state(root), root / "families/toy/generated"
    for name in "toy.c", "fast.c", "base.h":
        (root / M4 / name).unlink()
    (root / M4 / "fast.c").symlink_to("../../../families/toy/toy.c")
    (root / M4 / "base.h").symlink_to("../ref/base.h")
    (root / M4 / "old.c").symlink_to("../../../families/toy/old.c")
    shutil.copy(generated / "api1.h", generated / "api3.h")
    (generated / "api2.h").write_text("edited")
    bad = state(root)
    status, said = asmgen(root, "--check")
    assert status == 1 and state(root) == bad
    assert said.replace(": run make generate", "").splitlines() == [
        "families/toy/generated/api2.h is stale",
        "families/toy/generated/api3.h is no longer generated",
        f"{M4}/toy.c is missing",
        f"{M4}/base.h does not link to families/base/base.h",
        f"{M4}/fast.c does not link to families/toy/fast.c",
        f"{M4}/old.c is not declared in a folders.toml",
    ]
    assert asmgen(root)[0] == 0 and state(root) == good


def test_what_a_user_added_stays(root):
    shutil.copytree(root / M4, root / "crypto_kem/toy1/mine", symlinks=True)
    write(root, {f"{M4}/notes.txt": "", "families/toy/generated/notes.txt": "", "my.mk": ""})
    (root / M4 / "config.mk").symlink_to("../../../my.mk")
    before = state(root)
    assert asmgen(root) == (0, "") and state(root) == before


def test_what_is_in_the_way_is_named_and_stays(root):
    (root / M4 / "fast.c").unlink()
    write(root, {f"{M4}/fast.c": "my own"})
    (root / M4 / "other.h").symlink_to("../../toy2/m4/api.h")
    shutil.rmtree(root / "crypto_kem/toy2/ref")
    (root / "crypto_kem/toy2/ref").symlink_to("m4")
    (root / "families/base/base.h").unlink()
    (root / "families/base/base.h").symlink_to("../toy/toy.c")
    before = state(root)
    status, said = asmgen(root)
    assert status == 1 and state(root) == before
    assert f"{M4}/fast.c is in the way" in said and f"{M4}/other.h links into another" in said
    assert "toy2/ref is declared in a folders.toml, but is not a real folder" in said
    assert "families/base/base.h, which is itself a link" in said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"fast.c"', '"fats.c"', "families/toy/fats.c, which does not exist"),
        ('["@core"]', '["@cor"]', "families/toy/folders.toml: there is no group @cor"),
        ('"toy.c"', '"@core"', "the group @core includes itself"),
        ('"fast.c"', '{ "toy.c" = "fast.c" }', "toy.c is both families/toy/toy.c and"),
        ('"fast.c"', '"../../crypto_kem/toy2/m4/toy.c"', "a file inside this family"),
        ("api{n}", "api{m}", "for_each cannot fill in generated/api{m}.h"),
        ("toy{n}", "toy", "toy has already declared crypto_kem/toy/ref"),
        ("crypto_kem/", "", "toy1/ref is not <primitive>/<scheme>/<implementation>"),
        ("for_each", "foreach", "unknown field `foreach`"),
        ("[groups]", "[groups", "line 2"),
    ],
)
def test_a_mistake_in_the_declaration_is_named(root, right, wrong, message):
    write(root, {"families/toy/folders.toml": DECLARED.replace(right, wrong)})
    status, said = asmgen(root, "--check")
    assert status == 1 and message in said
