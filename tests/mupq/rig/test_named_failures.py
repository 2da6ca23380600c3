"""Each way in which a folder can be wrong has a message that names it."""

import re

import pytest
from support import TOYS, pkm4, stored, succeeds, toy_copy

MESSAGES = {
    "syntax": r"planted.c:\d+:\d+: error: 'missing_variable' undeclared",
    "link": r"undefined reference to `missing_function'",
    "ram": r"does not fit the board: 20\d{4} bytes of RAM needed, 131072 available",
    "flash": r"does not fit the board: 11\d{5} bytes of flash needed, 1048576 available",
    "halts": r"encaps: time limit.*\n +in planted \(planted.c:\d+\)",
    "address": r"encaps: fault: bus error.*0x30000000\n +in poke \(planted.c:\d+\)\n +called from",
    "unaligned": r"encaps: fault: unaligned.*address 0x2000\w{3}[19]\n +in planted \(planted.S:7\)",
    "undefined": r"encaps: fault: undefined instruction.*\n +in planted \(planted.S:6\)",
    "recursion": r"encaps: stack overflow: the limit is 0x2000\w{4} .*\n +in (deeper|memset)",
    "frame": r"encaps: stack overflow: the limit is 0x2000\w{4} .*\n +in planted",
    "overrun": r"encaps wrote past the end of ct at offset 48",
    "input": r"encaps changed its input pk at offset 5",
    "core": r"encaps did not preserve r7$",
    "fpu": r"encaps did not preserve s20$",
    "sp": r"encaps did not preserve sp$",
    "status": r"encaps returned -7$",
    "secret": r"decaps gave another shared secret than encaps",
    "aborts": r"encaps: called exit or abort\n +it printed: assertion \"ct == 0\" failed",
}


@pytest.mark.parametrize("fault", MESSAGES)
def test_test_names_the_fault(fault):
    done = pkm4("test", "-p", "virtual", TOYS / "broken" / fault)
    assert done.returncode == 1
    assert f"broken - {fault} FAILED\n    crypto_kem/broken/{fault}: " in done.stdout
    assert re.search(MESSAGES[fault], done.stdout, re.MULTILINE), done.text
    assert "SUCCESSFUL" not in done.text


@pytest.mark.parametrize("fault", ["overrun", "status", "secret", "core"])
@pytest.mark.parametrize("only", ["stack", "speed", "hashing"])
def test_a_failed_benchmark_is_neither_stored_nor_shown(fault, only, tmp_path):
    others = [f"--no{step}" for step in ("stack", "speed", "hashing") if step != only]
    done = pkm4("benchmarks", "-p", "virtual", *others, TOYS / "broken" / fault, cwd=tmp_path)
    assert done.returncode == 1
    assert re.search(MESSAGES[fault], done.stdout, re.MULTILINE)
    assert stored(tmp_path / "benchmarks") == [] and "|" not in done.stdout


@pytest.mark.parametrize(
    ("fault", "place"), [("spins", r"in planted \(planted.c:\d+\)"), ("babbles", "still here #")]
)
def test_time_limit_says_where(fault, place):
    done = pkm4("test", "-p", "virtual", "--timeout", "1.5", TOYS / "broken" / fault)
    assert done.returncode == 1
    assert "encaps: time limit of 1.5 s" in done.stdout and re.search(place, done.stdout)
    assert len(done.text) < 2000


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("undefined", r"encaps: fault: undefined instruction.*\n +in planted \(planted.S:6\)"),
        ("unaligned", r"encaps: fault: unaligned access.*\n +in planted \(planted.S:7\)"),
        ("core", MESSAGES["core"]),
        ("spins", "encaps: time limit"),
    ],
)
def test_the_firmware_reports_for_itself_on_qemu(fault, message):
    limit = ["--timeout", "3"] if fault == "spins" else []
    done = pkm4("test", "-p", "mps2-an386", *limit, TOYS / "broken" / fault)
    assert done.returncode == 1
    assert re.search(message, done.stdout, re.MULTILINE), done.text


def test_a_crash_on_the_host_is_named():
    done = pkm4("test", "-p", "host", TOYS / "broken" / "address")
    assert done.returncode == 1 and "encaps: fault: the program was ended by SIGSEGV" in done.stdout


def test_the_others_still_run_and_a_summary_follows():
    folders = [TOYS / name for name in ("broken/syntax", "broken/undefined", "sound/ref")]
    done = pkm4("test", "-p", "virtual", "-j", "1", *folders)
    assert done.returncode == 1
    assert "sound - ref SUCCESSFUL (10 rounds" in done.stdout
    assert done.stdout.endswith(
        "Summary: 1 passed, 2 failed\n"
        "  failed: crypto_kem/broken/syntax\n  failed: crypto_kem/broken/undefined\n"
    )


@pytest.mark.slow
def test_a_folder_that_is_too_big_is_skipped_unless_asked_for(tmp_path):
    toy_copy("broken/ram", tmp_path / "crypto_kem/big/m4")
    toy_copy("sound/ref", tmp_path / "crypto_kem/small/m4")
    shipped = pkm4("test", "--list").stdout.split()
    done = succeeds("test", "-p", "virtual", "--exclude", *shipped, cwd=tmp_path)
    assert "big - m4 SKIPPED" in done.stdout and "131072 available" in done.stdout
    assert "Summary: 1 passed, 1 skipped" in done.stdout
    assert pkm4("test", "-p", "virtual", "big", cwd=tmp_path).returncode == 1
    assert pkm4("test", "-p", "mps2-an386", "big", cwd=tmp_path).returncode == 0


def test_debug_prints_end_no_run_and_give_no_figure(tmp_path):
    arguments = "--nostack", "--nohashing", TOYS / "sound/chatty"
    done = pkm4("benchmarks", "-p", "virtual", *arguments, cwd=tmp_path)
    assert done.returncode == 0 and len(done.text) < 20_000
    (cycles,) = stored(tmp_path / "benchmarks")[0].operations["encaps"].cycles
    assert cycles > 2_000_000 * 10 * 24_000_000 // 38400 > 2**32  # the time that printing takes


def test_verbose_shows_the_prints_and_keeps_them_from_steering_the_terminal(tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    source = (folder / "planted.c").read_text()
    printing = source.replace("return", r'hal_send_str("x = 5\033[2J"); return')
    (folder / "planted.c").write_text(f'#include "hal.h"\n{printing}')
    assert "x = 5" not in pkm4("test", "-p", "virtual", folder).text
    assert r"x = 5\x1b[2J" in pkm4("test", "-p", "virtual", "-v", folder).stderr


def test_a_changed_bit_must_change_the_secret_where_the_scheme_says_ind_cca(tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    assert pkm4("test", "-p", "virtual", "-i", "300", folder).returncode == 0
    (folder.parent / "scheme.toml").write_text("ind_cca = true\n")
    done = pkm4("test", "-p", "virtual", "-i", "300", folder)
    assert done.returncode == 1 and "ciphertext with one bit changed" in done.stdout


def test_a_verifier_that_accepts_anything_fails(tmp_path):
    assert pkm4("new", "crypto_sign/lax/m4", cwd=tmp_path).returncode == 0
    source = tmp_path / "crypto_sign/lax/m4/sign.c"
    source.write_text(source.read_text().replace("CRYPTO_BYTES) != 0", "0) != 0"))
    done = pkm4("test", "-p", "virtual", "lax", cwd=tmp_path)
    assert done.returncode == 1 and "verify accepted a message" in done.stdout


def test_disagreement_with_ref_names_round_field_and_byte():
    arguments = "testvectors", "-p", "virtual", TOYS / "sound/differs"
    assert pkm4(*arguments).returncode == 0  # pqm4's two rounds miss it
    done = pkm4(*arguments, "--count", "8", "--seed", "c0ffee")
    assert done.returncode == 1
    assert "round 5: ct first differs at byte 47" in done.stdout


def test_the_seed_changes_the_vectors_and_the_usual_one_is_pqm4s():
    arguments = "testvectors", "-p", "virtual", TOYS / "sound/ref"
    pqm4s = "\n934d60b35624d740b30a7f227af2ae7c678e4e04e13c5f509eade2b79aea77e2\n"
    assert pqm4s in pkm4(*arguments).stdout
    seeded = pkm4(*arguments, "--seed", "01")
    assert seeded.returncode == 0 and pqm4s not in seeded.stdout


def test_a_missing_reference_is_said_to_be_missing():
    done = pkm4("testvectors", "-p", "virtual", TOYS / "leaky/table")
    assert done.returncode == 1 and "its reference is missing" in done.stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ind_cca = 'yes'", "Expected `bool`, got `str` - at `$.ind_cca`"),
        ("ind-cca = true", "unknown field `ind-cca`"),
        ("\ntitle = ", "line 2"),
        (f"[known_answers]\nfirst = '{'0' * 64}'", "differ from the official ones"),
    ],
)
def test_a_wrong_scheme_file_is_named(text, message, tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/toy/m4")
    (folder.parent / "scheme.toml").write_text(f"{text}\n")
    done = pkm4("test", "-p", "virtual", folder)
    assert done.returncode == 1 and "scheme.toml" in done.stdout and message in done.stdout
