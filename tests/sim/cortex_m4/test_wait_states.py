"""Flash at 168 MHz: 16 bytes every six cycles, a prefetch buffer, and two caches."""

import pytest
from bare_metal import cycles

WIDE, NARROW = "add.w r4, r4, #1", "adds.n r4, #1"
FAST = "clock_168"


def repeated(count, code):
    return f".rept {count}; {code}; .endr;"


def a_pass(code, setup=FAST):
    """What one more pass of a loop round the code takes, once the caches are warm."""
    loop = f"1: {code} subs.w r5, r5, #1; bne.w 1b"
    four, three = (cycles(loop, f"{setup}; movw r5, #{passes}") for passes in (4, 3))
    return four - three


def a_line(code, setup):
    """What 16 more bytes take in straight code."""
    return (cycles(repeated(200, code), setup) - cycles(repeated(100, code), setup)) / 100


def test_straight_wide_code_is_held_to_six_cycles_a_line():
    assert a_line(f"{WIDE};" * 4, FAST) == 6


def test_prefetch_keeps_up_with_narrow_code():
    assert a_line(f"{NARROW};" * 8, FAST) == 8


@pytest.mark.parametrize("wait_states", range(8))
def test_without_prefetch_every_line_waits(wait_states):
    assert a_line(f"{WIDE};" * 4, f"poke FLASH_ACR, {wait_states}") == 4 + wait_states


def test_a_loop_that_fits_the_cache_runs_as_at_24_mhz():
    code = repeated(240, WIDE)
    assert a_pass(code) == a_pass(code, "clock_24") == 240 + 3


def test_a_loop_of_more_than_1_kib_misses_every_time():
    assert a_pass(repeated(270, WIDE)) >= 270 * 1.5


def test_the_cache_can_be_off():
    assert a_pass(repeated(240, WIDE), "poke FLASH_ACR, 0x105") >= 240 * 1.5


@pytest.mark.parametrize(("lines", "waits"), [(8, 0), (9, 5)])
def test_the_data_cache_holds_eight_lines(lines, waits):
    loads = "".join(f"ldr.w r3, [r0, #{16 * k}]; {WIDE};" for k in range(lines))
    slow, fast = (a_pass(loads, f"{clock}; set r0, 0x08010000") for clock in (FAST, "clock_24"))
    assert slow - fast == lines * waits


def test_ram_has_no_wait_states():
    code = repeated(20, "ldr.w r3, [r0]; str.w r3, [r1]")
    assert a_pass(code) == a_pass(code, "clock_24")


def test_a_branch_to_a_cold_line_waits_for_it():
    hops = repeated(50, "b.w 2f; .space 60; 2:")
    assert 50 * (2 + 5) <= cycles(hops, FAST) <= 50 * (2 + 5 + 6)
