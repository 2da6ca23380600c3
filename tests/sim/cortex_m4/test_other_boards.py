"""The Nucleo-L476RG and the two ChipWhisperer targets: their chips, and our firmware on them."""

import pytest
from bare_metal import Program
from support import TOYS, image, pkm4, stored, succeeds

from mupq.board import Board, Stop

pytestmark = pytest.mark.slow

TOY = TOYS / "sound/ref"
BOARDS = {  # pqm4's clock and first stack pointer, and what the cycles are
    "nucleo-l476rg": (16, 0x20018000, "estimated"),
    "cw308t-stm32f3": (7.3728, 0x2000A000, "estimated"),
    "cw308t-stm32f415": (7.3728, 0x20020000, "modelled"),
}


@pytest.mark.parametrize("board", BOARDS)
def test_the_clock_and_the_layout_are_pqm4s(board, tmp_path):
    mhz, stack_top, cycles = BOARDS[board]
    options = "-p", f"virtual-{board}", "--clock", float(mhz), "--profile", "--constant-time"
    said = " ".join(succeeds("benchmarks", *options, "--results", tmp_path, TOY).stdout.split())
    (record,) = stored(tmp_path)
    assert (record.conditions.clock_mhz, record.conditions.cycles) == (mhz, cycles)
    assert f"at {mhz} MHz with 0 wait states" in said and record.constant_time == "passed"
    assert ("no published figures check them" in said) == (cycles == "estimated")
    assert image(TOY, "speed", board=board).symbols["__stack_top"].address == stack_top

    encaps, is_seeded = record.operations["encaps"], board == "cw308t-stm32f3"
    assert ("randombytes is seeded" in said) == bool(encaps.drawn) == is_seeded
    assert sum(call.own_cycles for call in encaps.profile) == encaps.cycles[0]


@pytest.mark.parametrize("board", BOARDS)
def test_run_tells_the_board_from_the_image(board):
    built = image(TOY, "test", board=board)  # which runs at the fast clock
    with built.file() as file:
        done = succeeds("run", file)
    assert built.target.title in done.stderr and done.stdout.count("OK") == 30


@pytest.mark.parametrize("board", BOARDS)
def test_a_byte_takes_ten_bits_at_38400_baud(board):
    built = image(TOY, "speed", board=board)
    chip = Board(built.content, chip=built.target.chip)
    times = []
    while len(times) < 22:  # of the start marker
        chip.run(50)
        times += [chip.cycles] * len(chip.take_serial())
    assert chip.conditions.hz * 100 / (times[20] - times[10]) == pytest.approx(38400, rel=0.01)


@pytest.mark.parametrize(
    ("chip", "code", "stop", "words"),
    [
        ("stm32f303", "peek r0, 0x50060808", Stop.FAULT, "bus error"),  # where others have an RNG
        ("stm32f303", "peek r0, 0x2000A000", Stop.FAULT, "bus error"),
        ("stm32f303", "peek r0, 0x48000000", Stop.REFUSED, "without its clock"),
        ("stm32f303", "poke 0x40021004, 14<<18|2; poke 0x40021000, 1<<24|1", Stop.REFUSED, "wait"),
        ("stm32l476", "peek r0, 0x20018000", Stop.FAULT, "bus error"),
        ("stm32l476", "poke 0x40021098, 1", Stop.UNMODELLED, "RCC+0x98"),  # the L4R5's HSI48
        ("stm32l476", "poke 0x40021000, 0x9B", Stop.REFUSED, "too few flash wait states"),
        ("stm32f415", "poke 0x40023844, 16; poke 0x40011004, 1", Stop.REFUSED, "USART1 is given"),
    ],
)
def test_what_a_chip_would_not_do(chip, code, stop, words):
    event = Program(code, chip=chip, stack=0x20008000).run(10**6)
    assert event.stop == stop and words in event.describe()


def test_a_clock_that_the_board_lacks_is_refused():
    done = pkm4("benchmarks", "-p", "virtual-cw308t-stm32f3", "--clock", "24", TOY)
    assert done.returncode == 2 and "runs at 7.3728 MHz, not at --clock 24" in done.stderr
