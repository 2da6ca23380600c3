"""Folders that do not fit a board's usual layout of memory."""

import pytest
from support import TOYS, in_decaps, pkm4, placeholder, stored, succeeds

pytestmark = pytest.mark.slow

ONLY_SPEED = "--nostack", "--nohashing", "--nosize"
SMALL = "virtual-cw308t-stm32f3"


def with_frame(top, size, **options):
    code = (
        f"volatile uint8_t room[{size}]; for (unsigned k = {size}; k--;) room[k] = 0; sink = *room;"
    )
    return placeholder(top, in_decaps(code), **options)


def resize(folder, name, size):
    lines = (api := folder / "api.h").read_text().splitlines()
    is_it = f"#define {name} "
    api.write_text("".join(f"{is_it}{size}\n" if s.startswith(is_it) else f"{s}\n" for s in lines))


NEEDS = {
    "stack": lambda top: with_frame(top, 120_000),
    "data": lambda top: placeholder(
        top, in_decaps("big[1] = 1;"), head="volatile char big[120000];"
    ),
    "heap": lambda top: placeholder(
        top, in_decaps("void *volatile p = malloc(116000); if (!p) return 1; free(p);")
    ),
}


@pytest.mark.parametrize("need", NEEDS)
def test_the_discovery_adds_sram2_and_says_so(need, tmp_path):
    folder = NEEDS[need](tmp_path)
    said = succeeds("benchmarks", "-p", "virtual", *ONLY_SPEED, folder, cwd=tmp_path).stdout
    (record,) = stored(tmp_path / "benchmarks")
    assert record.conditions.stack_memory == "sram2" and not record.conditions.key_memory
    assert "(for want of RAM, with the stack in SRAM2)" in said
    assert pkm4("test", "-p", "virtual", "-i", "1", "--stack", "sram1", folder).returncode == 1


def test_a_physical_board_does_too(bench):
    done = bench.pkm4("benchmarks", *ONLY_SPEED, with_frame(bench.folder, 114_000))
    (record,) = stored(bench.folder / "benchmarks")
    assert done.returncode == 0 and record.conditions.stack_memory == "sram2"


def test_then_the_keys_move_to_the_spare_bank(tmp_path):
    folder = with_frame(tmp_path, 126_000)
    resize(folder, "CRYPTO_SECRETKEYBYTES", 3000)
    said = succeeds("benchmarks", "-p", "virtual", *ONLY_SPEED, folder, cwd=tmp_path).stdout
    (record,) = stored(tmp_path / "benchmarks")
    assert (record.conditions.stack_memory, record.conditions.key_memory) == ("sram2", "ccm")
    assert "stack in SRAM2, keys in CCM" in " ".join(said.split())


def long_signature(top, *changes):
    """Two of them do not fit in 40 KiB."""
    folder = placeholder(top, primitive="crypto_sign")
    (source,) = folder.glob("*.c")
    source.write_text(LONG_SIGNATURE)
    for old, new in changes:
        source.write_text(source.read_text().replace(old, new))
    resize(folder, "CRYPTO_BYTES", 24_000)
    return folder


LONG_SIGNATURE = """
#include "api.h"
#include "fips202.h"
#include "randombytes.h"
#include <string.h>
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    memset(pk, 0, CRYPTO_PUBLICKEYBYTES), memcpy(pk, sk, 16);
    return 0;
}
static void tag(uint8_t out[32], const uint8_t *m, size_t size, const uint8_t *key) {
    shake128(out, 32, m, size);
    for (int k = 0; k < 16; k++) out[k] ^= key[k];
}
int crypto_sign(uint8_t *sm, size_t *size, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    memmove(sm + CRYPTO_BYTES, m, mlen), memset(sm, 0, CRYPTO_BYTES);
    tag(sm, sm + CRYPTO_BYTES, mlen, sk);
    *size = mlen + CRYPTO_BYTES;
    return 0;
}
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t size, const uint8_t *pk) {
    uint8_t due[32], padding = 0;
    if (size < CRYPTO_BYTES) return -1;
    for (int k = 32; k < CRYPTO_BYTES; k++) padding |= sm[k];
    tag(due, sm + CRYPTO_BYTES, *mlen = size - CRYPTO_BYTES, pk);
    if (padding || memcmp(due, sm, 32)) return memset(m, 0, size), -1;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
"""


def test_one_long_signature_is_enough_for_every_check(tmp_path):
    folder = long_signature(tmp_path / "sound")
    assert "for want" not in succeeds("benchmarks", "-p", SMALL, folder, cwd=tmp_path).stdout
    for check in ((), ("--memory",)):
        assert "smaller buffers" in succeeds("test", "-p", SMALL, "-i", "1", *check, folder).stdout
    lax = long_signature(tmp_path / "lax", ("padding || ", "(padding & 0) || "))
    assert "accepted a signature with one bit changed" in pkm4("test", "-p", SMALL, lax).stdout


def test_a_folder_that_is_too_big_is_skipped_but_endless_recursion_fails(tmp_path):
    with_frame(tmp_path, 200_000, name="deep")
    (tmp_path / "crypto_kem/endless").mkdir()
    (tmp_path / "crypto_kem/endless/m4").symlink_to(TOYS / "broken/recursion")
    placeholder(tmp_path)
    others = pkm4("test", "--list", "-p", "virtual").stdout.split()
    said = pkm4("test", "-p", "virtual", "-i", "1", "--exclude", *others, cwd=tmp_path).stdout
    assert "deep - m4 SKIPPED" in said and "endless - m4 FAILED" in said and "1 passed" in said
    assert "deep - m4 FAILED" in pkm4("test", "-p", "virtual", "deep", cwd=tmp_path).stdout
