"""Mistakes that a round trip alone would pass, and the settings that waive each check."""

import hashlib
import re
import shutil

import pytest
from support import in_decaps, pkm4, placeholder, stored

PLATFORMS = ("virtual", "mps2-an386", "host")
ABSORB, COMPARE = "absorb(&state, m, mlen)", "memcmp(expected, sm, CRYPTO_BYTES)"
DRAW_KEY = "randombytes(sk, CRYPTO_SECRETKEYBYTES)"
KEEP_KEY = (
    (f"{DRAW_KEY};", f"{DRAW_KEY}; memcpy(kept, sk, 16);"),
    ("shake256(pk, sizeof pk, sk,", "memcpy(kept + 16, sk + 16, 16); shake256(pk, 32, kept,"),
)
# name: (primitive, changes, message, waiver)
MISTAKES = {
    "state": ("crypto_kem", KEEP_KEY, "another shared secret", "keeps_state"),
    "signer's state": ("crypto_sign", KEEP_KEY, "verify returned -1", "keeps_state"),
    "one key": ("crypto_kem", [(DRAW_KEY, "memset(sk, 1, 32)")], "same pk twice", "fixed_key"),
    "one signing key": ("crypto_sign", [(DRAW_KEY, "memset(sk, 1, 32)")], "same pk", "fixed_key"),
    "one share": ("crypto_dh", [(DRAW_KEY, "memset(sk, 1, 32)")], "same peer_pk twice", None),
    "one ciphertext": (
        "crypto_kem",
        [("randombytes(ct, CRYPTO_CIPHERTEXTBYTES)", "shake256(ct, 32, pk, 32)")],
        "encaps gave the same ct twice",
        None,
    ),
    "first block only": (
        "crypto_sign",
        [(ABSORB, "absorb(&state, m, mlen < 136 ? mlen : 136)")],
        "accepted a message with one bit changed",
        None,
    ),
    "length in a byte": (
        "crypto_sign",
        [(ABSORB, "absorb(&state, m, (uint8_t)mlen)")],
        "a message of 520 bytes: verify accepted a message",
        None,
    ),
    "no empty message": (
        "crypto_sign",
        [("smlen < CRYPTO_BYTES", "smlen <= CRYPTO_BYTES")],
        "verify with a message of 0 bytes: verify returned -1",
        None,
    ),
    "last byte ignored": (
        "crypto_sign",
        [(COMPARE, "memcmp(expected, sm, 31)")],
        "accepted a signature with one bit changed, in byte 31",
        "malleable",
    ),
    "middle ignored": (
        "crypto_sign",
        [(COMPARE, "(memcmp(expected, sm, 10) | memcmp(expected + 20, sm + 20, 12))")],
        r"accepted a signature with one bit changed, in byte 1\d",
        "malleable",
    ),
    "short input taken as empty": (
        "crypto_sign",
        [("return -1;", "smlen = CRYPTO_BYTES;")],
        "cut short to 31 bytes: verify accepted it",
        "unchecked_length",
    ),
    "return value": ("crypto_kem", [("return 0;", "return 5;")], "returned 5", "ignore_return"),
}


def mistaken(top, name):
    primitive, changes, *_ = MISTAKES[name]
    return placeholder(top, *changes, primitive=primitive, head="uint8_t kept[32];")


@pytest.mark.parametrize("name", MISTAKES)
def test_one_round_finds_it_and_only_its_own_waiver_lets_it_pass(name, tmp_path):
    *_, message, waiver = MISTAKES[name]
    folder = mistaken(tmp_path, name)
    done = pkm4("test", "-p", "virtual", "-i", "1", folder)
    assert done.returncode == 1 and re.search(message, done.stdout), done.text
    others = {row[3] for row in MISTAKES.values()} - {waiver, None, "fixed_key"}
    waive = [f"--waive={other}" for other in others]
    assert pkm4("test", "-p", "virtual", "-i", "1", *waive, folder).returncode == 1
    if waiver:
        assert f"`{waiver} = true` in scheme.toml" in done.stdout
        (folder.parent / "scheme.toml").write_text(f"{waiver} = true\n")
        done = pkm4("test", "-p", "virtual", "-i", "2", folder)
        assert done.returncode == 0 and f"waived: {waiver})" in done.stdout, done.text


@pytest.mark.parametrize("platform", PLATFORMS[1:])
@pytest.mark.parametrize("name", ["state", "one ciphertext", "last byte ignored"])
def test_so_do_the_other_platforms(name, platform, tmp_path):
    done = pkm4("test", "-p", platform, mistaken(tmp_path, name))
    assert done.returncode == 1 and re.search(MISTAKES[name][2], done.stdout), done.text


@pytest.mark.parametrize("platform", PLATFORMS)
def test_variables_start_as_initialised_in_every_call(platform, tmp_path):
    head = "int five = 5, zero, made; __attribute__((constructor)) void make(void) { made++; }"
    code = (
        "if (five++ != 5 || zero++ || made++ != 1 || !(sink = (uintptr_t)malloc(30000))) abort();"
    )
    folder = placeholder(tmp_path, in_decaps(code), head=head)
    assert "SUCCESSFUL (10 rounds" in pkm4("test", "-p", platform, folder).stdout


def test_an_ignored_return_value_is_stored_with_the_result(tmp_path):
    arguments = "benchmarks", "-p", "virtual", mistaken(tmp_path, "return value")
    assert "--waive ignore_return" in pkm4(*arguments, cwd=tmp_path).stdout
    done = pkm4(*arguments, "--waive", "ignore_return", cwd=tmp_path)
    assert "Checks waived: mine/m4 (ignore_return)" in done.stdout
    assert [record.waived for record in stored(tmp_path / "benchmarks")] == [["ignore_return"]]


@pytest.mark.parametrize("primitive", ["crypto_kem", "crypto_sign"])
def test_a_stored_key_stands_in_for_key_generation(primitive, tmp_path):
    key = f"sk = '{'00' * 32}'\npk = '{hashlib.shake_256(bytes(32)).hexdigest(32)}'\n"
    files = {"../scheme.toml": "stored_key = 'key.toml'\n", "../key.toml": key}
    folder = placeholder(tmp_path, ("return 0;", "return 9;"), primitive=primitive, files=files)
    for check in ((), ("--memory",)):
        assert "with the stored key" in pkm4("test", "-p", "virtual", *check, folder).stdout
    assert "keypair returned 9" in pkm4("test", "-p", "virtual", "--keygen", folder).stdout
    assert pkm4("benchmarks", "-p", "virtual", folder, cwd=tmp_path).returncode == 0
    (record,) = stored(tmp_path / "benchmarks")
    assert len(record.operations) == 2 and "keypair" not in record.operations
    (folder.parent / "key.toml").write_text(key.replace("0000'", "'"))
    assert "stored key has other sizes" in pkm4("test", "-p", "virtual", folder).stdout


@pytest.mark.parametrize("offset", [32, 39, 95, 96, 100, 200, -1, -60, -70])
def test_a_stray_write_is_put_down_to_the_right_buffer_or_to_none(offset, tmp_path):
    folder = placeholder(tmp_path, in_decaps(f"ss[(int)sink + {offset}] ^= 1;"))
    done = pkm4("test", "-p", "virtual", folder)
    named = re.findall(r"of (\w+) at offset (-?\d+)", done.stdout)
    assert named == [("ss", str(offset))] or (not named and not -8 <= offset < 96), done.text


def test_vectors_name_the_first_wrong_field_though_the_round_trip_fails(tmp_path):
    right = placeholder(tmp_path / "right")
    wrong = placeholder(tmp_path, ("    return 0;", "    pk[3] ^= 1;\n    return 0;"))
    shutil.copytree(right, wrong.parent / "ref")
    done = pkm4("testvectors", "-p", "virtual", wrong)
    assert "round 1: pk first differs at byte 3" in done.stdout
    assert "and later: testvectors, round 1, decaps" in done.stdout


FILL = DRAW_KEY, f"{DRAW_KEY}; table[0] = 1"


@pytest.mark.parametrize("platform", ["virtual", "host"])
@pytest.mark.parametrize("primitive", ["crypto_kem", "crypto_sign"])
def test_a_table_that_only_key_generation_fills(primitive, platform, tmp_path):
    """Both other calls hash it, so they agree after two resets, and on one chip."""
    finish = "shake256_inc_finalize("
    changes = FILL, (finish, f"shake256_inc_absorb(&state, table, 1); {finish}")
    folder = placeholder(tmp_path, *changes, primitive=primitive, head="static uint8_t table[1];")
    done = pkm4("test", "-p", platform, "-i", "1", folder)
    assert done.returncode == 1 and "depends on what earlier calls left" in done.stdout, done.text
    assert pkm4("test", "-p", platform, "-i", "1", "--waive", "keeps_state", folder).returncode == 0
