"""What every shipped folder must pass. Tuned code runs on the board, and ref on the host."""

import re

import pytest
from support import pkm4, shipped

from mupq.build import Builder, Config

FOLDERS = shipped()
TUNED = [folder for folder in FOLDERS if not folder.is_portable]
OTHER_SETS = "compressed|ml-kem-(512|1024)|ml-dsa-(44|87)|rlwe512|nums384"
BUILDS = {"O3": (), "Os": ("-o", "size"), "O3-lto": ("-l",), "Os-lto": ("-o", "size", "-l")}


def is_slow(folder, build="O3"):
    """A family's sets share their C, so one set stands for the others in the further builds."""
    if build != "O3" and (folder.is_portable or re.search(OTHER_SETS, folder.scheme)):
        return True
    if re.search("rsa|k571|p521", folder.scheme):
        return folder.is_portable or ("1024" not in folder.scheme and build != "O3")
    if "sike" not in folder.scheme:
        return False
    if folder.implementation == "m4" and folder.scheme in ("sikep434", "sikep434compressed"):
        return False
    return "p434" not in folder.scheme or folder.is_portable or build != "O3"


def passes(*arguments):
    done = pkm4(*arguments)
    assert done.returncode == 0 and "SUCCESSFUL" in done.stdout, done.text[-4000:]
    assert "warning" not in done.stderr, done.stderr
    return done.stdout


def platform(folder):
    return "-p", "host" if folder.is_portable else "virtual"


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_round_trips_and_the_first_known_answer(folder):
    rounds = ("-i", "1") if re.search("sike|rsa", folder.scheme) else ()
    assert "the first known answer" in passes("test", *platform(folder), *rounds, folder)


@pytest.mark.full
@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_all_known_answers(folder):
    assert "100 known answers" in passes("test", *platform(folder), "--full", folder)


def case(*values):
    marks = [pytest.mark.full] * is_slow(*values)
    return pytest.param(*values, id="-".join(map(str, values)), marks=marks)


@pytest.mark.parametrize("folder", [case(folder) for folder in TUNED])
def test_it_agrees_with_ref(folder):
    count = ("--count", "1") if "sike" in folder.scheme else ("--count", "12")
    passes("testvectors", "-p", "virtual", "--seed", "5eed", *count, folder)


@pytest.mark.parametrize(("folder", "build"), [case(f, build) for f in FOLDERS for build in BUILDS])
def test_constant_time(folder, build):
    output = passes("test", "--constant-time", *BUILDS[build], folder)
    declares = folder.scheme in ("rlwe256", "rlwe512") or folder.scheme.startswith("rsa")
    assert ("declared variable-time" in output) == declares


@pytest.mark.parametrize("folder", [case(folder) for folder in FOLDERS])
def test_memory(folder):
    assert "no memory error" in passes("test", "--memory", "-i", "1", folder)


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_it_builds_for_the_board_without_a_warning(folder):
    assert Builder(Config(cflags="-Werror")).size(folder).text > 0


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_its_links_go_straight_to_files_and_its_status_is_stated(folder):
    for link in (path for path in folder.path.iterdir() if path.is_symlink()):
        target = link.parent / link.readlink()
        assert not link.readlink().is_absolute() and target.is_file() and not target.is_symlink()
    security = folder.about().security
    assert security and ("broken" in security) == ("sike" in folder.scheme)
