"""What every shipped folder must pass. Tuned code runs on the board, and ref on the host."""

import re

import pytest
from support import full_unless, is_typical, passes, shipped, slow_unless

from mupq.build import Builder, Config

FOLDERS = shipped()
TUNED = [folder for folder in FOLDERS if not folder.is_portable]
BUILDS = {"O3": (), "Os": ("-o", "size"), "O3-lto": ("-l",), "Os-lto": ("-o", "size", "-l")}


def is_usual(folder):
    if folder.is_portable:
        return folder.scheme in ("ml-kem-768", "x25519", "rlwe256ct")
    return is_typical(folder) and str(folder) != "crypto_kem/sikep434compressed/m4stack"


def is_slow(folder):
    """The quick tests leave the long checks of all but each family's fastest folder to CI."""
    return folder.implementation != "m4" or not is_typical(folder) or "compressed" in folder.scheme


def cases(folders):
    return [full_unless(is_usual(f), f, is_slow=is_slow(f)) for f in folders]


def is_checked_by_default(folder, build):
    """Every deployable tuned folder is, in the usual build."""
    if build == "O3":
        return is_usual(folder) or (folder.about().deployable and not folder.is_portable)
    is_small = not folder.is_portable and not re.search("sike|rsa2048|p521", folder.scheme)
    return build == "Os" and is_small and is_usual(folder)


def platform(folder):
    return "-p", "host" if folder.is_portable else "virtual"


@pytest.mark.parametrize("folder", [slow_unless(is_usual(f), f) for f in FOLDERS])
def test_round_trips_and_the_first_known_answer(folder):
    rounds = ("-i", "1") if re.search("sike|rsa", folder.scheme) else ()
    assert "the first known answer" in passes("test", *platform(folder), *rounds, folder)


@pytest.mark.full
@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_all_known_answers(folder):
    assert "100 known answers" in passes("test", *platform(folder), "--full", folder)


@pytest.mark.slow
@pytest.mark.parametrize("folder", cases(TUNED))
def test_it_agrees_with_ref(folder):
    count = ("--count", "1") if "sike" in folder.scheme else ("--count", "12")
    passes("testvectors", "-p", "virtual", "--seed", "5eed", *count, folder)


@pytest.mark.parametrize(
    ("folder", "build"),
    [
        full_unless(is_checked_by_default(f, b), f, b, is_slow=b != "O3" or is_slow(f))
        for f in FOLDERS
        for b in BUILDS
    ],
)
def test_constant_time(folder, build):
    output = passes("test", "--constant-time", *BUILDS[build], folder)
    assert ("declared variable-time" in output) == bool(folder.variable_time())


@pytest.mark.parametrize("folder", cases(FOLDERS))
def test_memory(folder):
    assert "no memory error" in passes("test", "--memory", "-i", "1", folder)


@pytest.mark.slow
@pytest.mark.parametrize("folder", [full_unless(is_typical(f), f) for f in FOLDERS])
def test_it_builds_for_the_board_without_a_warning(folder):
    assert Builder(Config(cflags="-Werror")).size(folder).text > 0


@pytest.mark.parametrize("folder", FOLDERS, ids=str)
def test_its_links_go_straight_to_files_and_its_status_is_stated(folder):
    for link in (path for path in folder.path.iterdir() if path.is_symlink()):
        target = link.parent / link.readlink()
        assert not link.readlink().is_absolute() and target.is_file() and not target.is_symlink()
    assert folder.about().security
