"""The RNG, the counters and the serial line."""

import itertools

import pytest
from bare_metal import REGISTERS, SRAM1, Program, finished

from mupq.board import Stop
from mupq.board.chips import register_name

RNG_ON = "poke RCC_AHB2ENR, 1<<6; poke RNG, 4; set r0, RNG"


def random_words(count, clock="clock_24", seed=0):
    program = Program(
        f"""{clock}; {RNG_ON}; set r1, SRAM1; movw r2, #{count}
        first: nop; 1: ldr r3, [r0, #4]; lsrs r3, #1; bcc 1b
        ldr r3, [r0, #8]; str r3, [r1], #4; subs r2, #1; bne 1b""",
        rng_seed=seed,
    )
    start = program.run_to("first")
    each = (program.run_to("done") - start) / count
    return [program.word(SRAM1 + 4 * k) for k in range(count)], each


def test_the_rng_repeats_for_a_seed_whatever_the_clock():
    words, _ = random_words(500)
    assert words == random_words(500)[0] == random_words(500, "clock_168")[0]
    assert len({*words, *random_words(500, seed=1)[0]}) == 1000
    assert abs(sum(word.bit_count() for word in words) - 8000) < 4 * 64  # standard deviations


@pytest.mark.parametrize("mhz", [24, 168])
def test_a_random_word_takes_40_cycles_of_48_mhz(mhz):
    one_poll_and_a_read = 10
    assert 0 <= random_words(500, f"clock_{mhz}")[1] - 40 * mhz / 48 <= one_poll_and_a_read


def test_the_rng_gives_nothing_early_or_without_the_pll():
    early = finished(f"clock_168; {RNG_ON}; ldr r4, [r0, #4]; ldr r5, [r0, #8]")
    assert early.registers(4, 5) == [0, 0]
    unclocked = finished(f"{RNG_ON}; .rept 200; nop; .endr; ldr r4, [r0, #4]")
    assert unclocked.register(4) & 3 == 2


def samples(register, setup, count=40):
    """Readings ten cycles apart."""
    program = finished(f"""{setup}; set r0, {register}; set r1, SRAM1; .balign 4; mov.w r3, #0
        .rept {count}; ldr.w r2, [r0]; mov.w r3, #0; str r2, [r1], #4
        .rept 6; mov.w r3, #0; .endr; .endr""")
    return [program.word(SRAM1 + 4 * k) for k in range(count)]


def steps(values, modulus):
    return {(after - before) % modulus for before, after in itertools.pairwise(values)}


def test_systick_counts_down_and_wraps_to_its_reload_value():
    values = samples("SYST_CVR", "poke SYST_RVR, 96; poke SYST_CSR, 5")
    assert max(values) <= 96
    assert steps(values, 97) == {97 - 10}


def test_systick_can_count_eighths():
    values = samples("SYST_CVR", "poke SYST_RVR, 999; poke SYST_CSR, 1")
    assert steps(values[::4], 1000) == {1000 - 5}


def test_reading_clears_the_flag_of_a_wrap():
    flags = [value >> 16 for value in samples("SYST_CSR", "poke SYST_RVR, 99; poke SYST_CSR, 5")]
    assert steps([k for k, flag in enumerate(flags) if flag], 40) == {10}


def test_the_cycle_counter_wraps_at_32_bits():
    values = samples(
        "DWT_CYCCNT", "poke DEMCR, 1<<24; poke DWT_CYCCNT, 0xFFFFFF00; poke DWT_CTRL, 1"
    )
    assert values[-1] < values[0]
    assert steps(values, 1 << 32) == {10}


@pytest.mark.parametrize("setup", ["poke DWT_CTRL, 1", "poke DEMCR, 1<<24"])
def test_the_cycle_counter_needs_both_of_its_switches(setup):
    assert set(samples("DWT_CYCCNT", setup)) == {0}


def test_the_serial_line_takes_ten_bits_a_byte():
    program = finished("serial_on; .rept 12; put 'x'; .endr")
    assert program.take_serial() == b"x" * 12
    assert 0 < program.cycles - 10 * 4170 < 100  # the last two are still in the USART


def test_a_byte_that_does_not_wait_overwrites_the_last():
    program = finished("serial_on; poke USART2+4, 'a'; poke USART2+4, 'b'; poke USART2+4, 'c'")
    assert program.take_serial() == b"ac"


def test_output_beyond_the_buffer_is_held_back_and_not_lost():
    program, text = Program("serial_on; set r0, 150000; 1: put 'x'; subs r0, #1; bne 1b"), b""
    while program.run(10**12).stop == Stop.RUNNING:
        text += program.take_serial()
    assert text + program.take_serial() == b"x" * 150_000


def test_bit_bands():
    program = finished("""poke SRAM1+4, 0xF0; poke 0x22000080, 1; poke 0x22000090, 0
        peek r0, SRAM1+4; peek r1, 0x22000094
        poke 0x42000000 + 32 * 0x23834 + 4 * 6, 1; peek r2, RCC_AHB2ENR""")
    assert program.registers(0, 1, 2) == [0xE1, 1, 1 << 6]


def test_registers_have_names():
    known = REGISTERS["RCC_CFGR"], REGISTERS["USART2"], REGISTERS["RNG"], REGISTERS["DWT_CYCCNT"]
    assert [*map(register_name, known)] == ["RCC+0x8", "USART2+0x0", "RNG+0x0", "DWT+0x4"]
    assert register_name(SRAM1) is register_name(0x40002400) is None
