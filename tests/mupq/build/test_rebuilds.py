"""A build is never stale, and takes foreign folders as they are."""

import os
import uuid

import pytest
from support import TOYS, empty_build, pkm4, stored, succeeds, toy_copy


@pytest.fixture
def folder(tmp_path):
    return toy_copy("sound/ref", tmp_path / "crypto_kem/edited/m4")


def check(folder, *options):
    return pkm4("test", "-p", "virtual", "-i", "1", *options, folder)


def measure(folder, results, *options):
    succeeds("benchmarks", "-p", "virtual", "--results", results, *options, folder)
    (record,) = stored(results)
    return record


def plant(folder, value, head=""):
    source = (TOYS / "sound/ref/planted.c").read_text()
    (folder / "planted.c").write_text(head + source.replace("return 0", f"return {value}"))


def test_no_older_binary_runs_after_a_compile_error(folder):
    assert check(folder).returncode == 0
    plant(folder, "oops")
    done = check(folder)
    assert done.returncode == 1 and "'oops' undeclared" in done.stdout


def test_a_header_counts_by_its_bytes_and_not_its_date(folder):
    header = folder.parent / "status.h"
    header.write_text("#define STATUS 0\n")
    plant(folder, "STATUS", '#include "../status.h"\n')
    assert check(folder).returncode == 0
    header.write_text("#define STATUS 3\n")
    os.utime(header, (0, 0))
    assert "encaps returned 3" in check(folder).stdout


@pytest.mark.parametrize("suffix", [".s", ".S"])
def test_an_assembler_include_counts(folder, suffix):
    (folder / "planted.c").unlink()
    code = '.include "status.i"\n.syntax unified\n.thumb\n.global planted\n.thumb_func\n'
    (folder / f"planted{suffix}").write_text(f"{code}planted: movs r0, #STATUS\nbx lr\n")
    (folder / "status.i").write_text(".equ STATUS, 0\n")
    assert check(folder).returncode == 0
    (folder / "status.i").write_text(".equ STATUS, 4\n")
    assert "encaps returned 4" in check(folder).stdout


def test_config_mk_adds_flags(folder):
    plant(folder, "STATUS")
    for status in (0, 5):
        rule = f"elf/crypto_kem_edited_m4_%.elf: CPPFLAGS+=-DSTATUS={status}\n"
        (folder / "config.mk").write_text(rule)
        assert ("encaps returned 5" in check(folder).stdout) == bool(status)
    (folder / "config.mk").write_text(rule.replace("=5", "=0"))
    assert measure(folder, folder.parent / "results").size.text > 0


def test_a_deleted_file_leaves_the_size(folder, tmp_path):
    (folder / "unused.c").write_text("const char unused[5000] = {1};\n")
    before = measure(folder, tmp_path / "before").size
    (folder / "unused.c").unlink()
    after = measure(folder, tmp_path / "after").size
    assert before.text - after.text == 5000 and before.linked == after.linked


@pytest.mark.slow
def test_flags_depend_on_the_present_command_alone(folder, tmp_path):
    runs = [
        measure(folder, tmp_path / str(k), "-o", o) for k, o in enumerate(("speed", "debug") * 2)
    ]
    assert [run.conditions.flags[0] for run in runs] == ["-O3", "-O0"] * 2
    assert runs[0].operations == runs[2].operations != runs[1].operations


def test_six_hundred_warnings_block_nothing(folder):
    fresh = uuid.uuid4().hex  # a file that an earlier run compiled would not be compiled again
    (folder / "noisy.c").write_text("".join(f"static int x{fresh}{k};\n" for k in range(600)))
    done = check(folder)
    assert done.returncode == 0 and "-Wunused-variable" in done.stderr and len(done.text) < 20_000


def test_a_linked_file_takes_its_includes_from_the_folder_of_the_link(folder):
    plant(folder, "STATUS", '#include "status.h"\n')
    (folder / "status.h").write_text("#define STATUS 6\n")
    linked = folder.with_name("linked")
    linked.mkdir()
    for name in ("api.h", "kem.c", "planted.c"):
        (linked / name).symlink_to(f"../m4/{name}")
    (linked / "status.h").write_text("#define STATUS 0\n")
    (linked / "unused.h").symlink_to("nowhere.h")
    assert measure(linked, folder.parent / "results").implementation == "linked"
    folder.with_name("alias").symlink_to("linked")
    assert "edited - alias SUCCESSFUL" in check(folder.with_name("alias")).stdout


def test_a_source_that_make_cannot_take_is_named(folder):
    (folder / "lost.c").symlink_to("nowhere.c")
    assert "lost.c is a link to nowhere.c, which does not exist" in check(folder).stdout
    (folder / "lost.c").unlink()
    (folder / "two words.c").write_text("")
    assert "rename 'two words.c'" in check(folder).stdout


def test_a_pqclean_namespace_is_found(folder):
    for path in folder.iterdir():
        text = path.read_text().replace("crypto_kem_", "PQCLEAN_TOY_CLEAN_crypto_kem_")
        path.write_text(text.replace("CRYPTO_", "PQCLEAN_TOY_CLEAN_CRYPTO_"))
    assert check(folder).returncode == 0


def test_signature_lengths_may_be_nists_unsigned_long_long(tmp_path):
    pkm4("new", "crypto_sign/nist/m4", cwd=tmp_path)
    for path in (folder := tmp_path / "crypto_sign/nist/m4").iterdir():
        path.write_text(path.read_text().replace("size_t", "unsigned long long"))
    done = check(folder)
    assert done.returncode == 0 and "warning" not in done.stderr


@pytest.mark.slow
def test_any_folder_name_stays_text(tmp_path):
    names = ["a b", "$(shell touch hit)", "`touch hit`;x", "-rf", "é%:#[b]"]
    folders = [toy_copy("sound/ref", tmp_path / "odd place/crypto_kem" / n / n) for n in names]
    build = {"PKM4_BUILD": empty_build(tmp_path / "build here")}
    done = succeeds("benchmarks", "-p", "virtual", "--nohashing", *folders, cwd=tmp_path, env=build)
    assert all(f"{name} - {name} SUCCESSFUL" in done.stdout for name in names)
    assert {record.scheme for record in stored(tmp_path / "benchmarks")} == set(names)
    assert not list(tmp_path.rglob("hit"))
