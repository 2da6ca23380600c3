import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from made_up import convert, profiled, record, rendered, results_in, saved
from support import stored

from mupq import report, store
from mupq.errors import Failure

# Files as the first release stored them. They are never to be changed or made again.
VERSION_1 = Path(__file__).parent / "version1"


def test_version_1_is_still_read():
    results = {result["scheme"]: result for result in results_in(VERSION_1)}
    assert list(results) == ["smallest", "toydh", "toykem", "toysign"]
    assert results["smallest"]["operations"]["derive"]["cycles"]["mean"] == 5_000_000_000
    kem = results["toykem"]
    assert kem["operations"]["decaps"] == {
        "cycles": {"count": 2, "min": 19338, "median": 19338, "mean": 19338, "max": 19338},
        "stack": 584,
        "hashing_percent": 96.083,
    }
    assert kem["size"] == {"text": 168, "data": 0, "bss": 0, "linked": 10432}
    assert (kem["conditions"]["cycles"], kem["constant_time"]) == ("modelled", "passed")
    assert (kem["security"], kem["variable_time"]) == ("broken", {"shared_secret": "an example"})
    assert kem["published"][0]["cycles"]["decaps"] == 40000
    assert "KeccakF1600_StatePermute: 8,861 cycles" in convert("html", VERSION_1).out


@pytest.mark.parametrize("form", report.FORMATS)
def test_version_1_converts_to_every_format(form):
    done = convert(form, VERSION_1)
    assert (done.status, done.err) == (0, "") and "toysign" in done.out


def test_a_record_comes_back_as_it_was_whatever_its_name(tmp_path):
    one = profiled(record("../../up and away"))
    assert stored(saved(tmp_path, one)) == [one]


def test_a_full_disk_leaves_no_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Failure, match="No space left"):
        store.save(record(), tmp_path)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda good: b"", "truncated"),
        (lambda good: good[: good.index(b"1000") + 2], "truncated"),
        (lambda good: b"\0" * len(good), "malformed"),
        (lambda good: b"[]", "Expected `object`"),
        (lambda good: b'{"a":' * 100_000, ""),
        (lambda good: good.replace(b"gcc", b"\xff"), "utf-8"),
        (lambda good: good.replace(b'"format":1', b'"format":2'), "needs a newer pkm4"),
        (lambda good: good.replace(b"[1000]", b"[0]"), "cycles[0]"),
        (lambda good: good.replace(b"[1000]", b"[18446744073709551000]"), "cycles[0]"),
        (lambda good: good.replace(b"[10,100]", b"[101,100]"), "hashing"),
        (lambda good: good.replace(b"encaps", b"sign"), "no operation called 'sign'"),
        (lambda good: good.replace(b'"top",-1', b'"top",0'), "caller"),
    ],
)
def test_a_damaged_file_is_named_and_the_rest_converted(damage, words, tmp_path):
    path = store.save(profiled(record("damaged")), saved(tmp_path, record("sound")))
    content = damage(path.read_bytes())
    path.write_bytes(content)
    done = convert("json", tmp_path)
    assert [result["scheme"] for result in json.loads(done.out)["results"]] == ["sound"]
    assert done.status == 0 and str(path) in done.err and words in done.err
    assert path.read_bytes() == content


def test_what_is_not_a_plain_file_is_named_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    (tmp_path / "dangling.json").symlink_to("nowhere")
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(store.LONGEST_FILE + 1)
    assert convert("md", tmp_path).err.count("not a plain file of at most 64 MiB") == 3


def test_an_edited_file_with_keys_of_a_later_release_is_read(tmp_path):
    path = store.save(one := record(), tmp_path)
    edited = json.dumps({"energy": 1} | json.loads(path.read_text()), indent=2)
    path.write_text(edited, "utf-8-sig", newline="\r\n")
    assert stored(tmp_path) == [one]


def test_other_files_are_passed_over_and_copies_count_once(tmp_path):
    first = saved(tmp_path / "first", record())
    shutil.copytree(first, tmp_path / "copy")
    (first / "loop").symlink_to(tmp_path)
    for name in ("notes.txt", ".DS_Store", "._x.json", ".1.partial", "profiles/x.speedscope.json"):
        store.write_whole(first / name, b"x")
    assert len(stored([tmp_path, first, first])) == 1


def pqm4_text(label, *values, operations=("keypair", "encaps", "decaps")):
    lines = (f"{name} {label}:\n{value}\n" for name, value in zip(operations, values, strict=True))
    return "".join(lines)


SPEED = pqm4_text("cycles", 1000, 2000, 1677)
SIZE = ".text bytes:\n90\n.data bytes:\n4\n.bss bytes:\n6\n.total bytes:\n100\n"


def pqm4_file(top, kind, name, text, folder="crypto_kem/sikep434/m4"):
    store.write_whole(path := top / kind / folder / name, text.encode("latin-1"))
    return path


@pytest.fixture
def pqm4_tree(tmp_path):
    pqm4_file(tmp_path, "speed", "20240101120000_0", f"{SPEED}OK KEYS\n\n")
    pqm4_file(tmp_path, "speed", "20240101120000_1", f"\ndebug\n{SPEED}".replace("\n", "\r\n"))
    pqm4_file(tmp_path, "speed", "20240101120000_2", pqm4_text("cycles", 1003, 2000, 1677))
    pqm4_file(tmp_path, "stack", "20240101120000", pqm4_text("stack usage", 40, 50, 60))
    pqm4_file(tmp_path, "hashing", "20240101120000_0", SPEED + pqm4_text("hash cycles", 1, 500, 0))
    pqm4_file(tmp_path, "size", "20230101120000", SIZE.replace("90", "990").replace("100", "1000"))
    pqm4_file(tmp_path, "size", "20240101120000", SIZE)
    signing = pqm4_text("cycles", 7, 8, 9, operations=("keypair", "sign", "verify"))
    pqm4_file(tmp_path, "speed", "20240101120000_0", signing, "crypto_sign/dsa/clean")
    return tmp_path


def test_a_tree_of_pqm4s_is_read(pqm4_tree):
    done = convert("csv", pqm4_tree)
    assert {
        "sikep434 (3 executions),m4,1001,1000,1003,2000,2000,2000,1677,1677,1677",
        "dsa (1 executions),clean,7,7,7,8,8,8,9,9,9",
        "sikep434,m4,40,50,60,,,,,,",
        "sikep434,m4,0.1,25.0,0.0,,,,,,",
        "sikep434,m4,90,4,6,100,,,,,",
    } <= set(done.out.splitlines())
    assert "records no platform" in done.out and "broken" in done.out and done.err == ""


def test_pqm4s_results_and_ours_in_one_folder_share_no_row(pqm4_tree):
    page = rendered(convert("md", saved(pqm4_tree, record("sikep434"))).out)
    assert page.table("Memory Evaluation", "stored by pqm4").rows[1][2] == "40"
    assert page.table("Memory Evaluation", "virtual, 24 MHz").rows[1][2] == "500"


@pytest.mark.parametrize(
    ("kind", "name", "text", "words"),
    [
        ("speed", "20250101000000_0", SPEED[:-4], "cut short"),
        ("speed", "20250101000000_0", SPEED[:-9], "no 'decaps cycles'"),
        ("speed", "20250101000000_0", f"{SPEED}ERROR KEYS\n\n", "a run that failed"),
        ("speed", "20250101000000_0", SPEED.replace("1000", f"{2**64 - 5}"), "impossible count"),
        ("speed", "20250101000000_0", SPEED.replace("1000", "0"), "impossible count"),
        ("speed", "20250101000000_0", SPEED.replace("1000", "1\xff00"), "not a number"),
        ("speed", "20250101000000_0", SPEED * 2, "2 times"),
        ("hashing", "20250101000000_0", SPEED + pqm4_text("hash cycles", 1001, 0, 0), "impossible"),
        ("stack", "20250101000000", "", "no 'keypair stack usage'"),
        ("size", "20250101000000", SIZE.replace("90", "9"), "add up to 19"),
        ("size", ".DS_Store", "\0\0\0\1Bud1\xff", "not a result"),
    ],
)
def test_a_bad_file_of_pqm4s_is_named_and_changes_no_figure(pqm4_tree, kind, name, text, words):
    before = convert("md", pqm4_tree).out
    path = pqm4_file(pqm4_tree, kind, name, text)
    done = convert("md", pqm4_tree)
    assert (done.status, done.out) == (0, before) and str(path) in done.err and words in done.err


def test_no_cut_of_a_file_of_pqm4s_gives_a_wrong_figure(tmp_path):
    for length in range(len(SPEED)):
        with pytest.raises(ValueError, match="cut short"):
            store.read(pqm4_file(tmp_path, "speed", "20240101120000_0", SPEED[:length]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_another_program_saved_again_is_read(encoding, tmp_path):
    path = store.save(original := record(), tmp_path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert store.read(path) == original
