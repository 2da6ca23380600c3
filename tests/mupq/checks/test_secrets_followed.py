"""The constant-time check on code that hides a secret, or only seems to use one."""

import pytest
from support import in_decaps, pkm4, placeholder, planted_line

APART = "static __attribute__((noipa)) void"
BIT = "#define BIT(p) (*(volatile uint32_t *)(0x22000000 + ((uint32_t)(p) - 0x20000000) * 32))"
LOOP = "for (unsigned k = 0; k < ({}); k++) sink = k;"


@pytest.mark.parametrize(
    "code", [LOOP.format("BIT(sk + 9)"), "sink = 0; BIT(&sink) = sk[0]; " + LOOP.format("sink & 1")]
)
def test_a_secret_is_followed_through_the_bit_band(code, tmp_path):
    folder = placeholder(tmp_path, in_decaps(code), head=BIT)
    done = pkm4("test", "--constant-time", folder)
    assert f"branch in crypto_kem_dec ({planted_line(folder)})" in done.stdout


@pytest.mark.parametrize("count", ["w & mask", "__builtin_bswap32(w) >> 24", "(w + mask) & 15"])
def test_the_public_part_of_a_word_stays_public(count, tmp_path):
    head = f"{APART} walk(uint32_t w, uint32_t mask) {{ (void)mask; {LOOP.format(count)} }}"
    folder = placeholder(tmp_path, in_decaps("walk(sk[0] << 20 | 3, 255);"), head=head)
    assert pkm4("test", "--constant-time", folder).returncode == 0


def test_a_declaration_covers_a_tail_call(tmp_path):
    head = f"""{APART} inner(int s) {{ {LOOP.format("(unsigned)s")} }}
        {APART} outer(int s) {{ sink = 0; inner(s); }}"""
    folder = placeholder(tmp_path, in_decaps("outer(sk[0]);"), head=head)
    assert pkm4("test", "--constant-time", folder).returncode == 1
    (folder / "variable-time.toml").write_text("outer = 'for the test'\n")
    assert pkm4("test", "--constant-time", folder).returncode == 0


def test_what_runs_after_a_leak_is_not_blamed(tmp_path):
    head = f"""{APART} guilty(int s) {{ volatile double d = s; sink = d / 3.1; }}
        {APART} innocent(const uint8_t *s) {{ sink = s[1]; }}"""
    folder = placeholder(tmp_path, in_decaps("guilty(sk[0]); innocent(sk);"), head=head)
    findings = [
        line
        for line in pkm4("test", "--constant-time", folder).stdout.splitlines()
        if "secret-" in line
    ]
    assert findings and all("guilty" in line for line in findings)
