"""A block's remembered timing gives what timing each instruction does, in every mode."""

import pytest
from bare_metal import Program
from support import image

from mupq.board import Board, Stop
from mupq.board.simulator import Watchpoint
from mupq.build.harness_job import Job


def profile(built, mhz, singly):
    board, job = Board(built.content, chip=built.target.chip), Job(2, clock_mhz=mhz)
    board.write(job.address_in(built), job.encode(built.target))
    if singly:  # a watchpoint makes it go by instructions, whether it is met or not
        board.set_watchpoints([Watchpoint(0x60000000, 4, True, True)])
    board.start_profile([function.address for function in built.functions])
    while board.run(10**7).stop == Stop.RUNNING:
        pass
    assert board.take_serial().count(b"@crc") == 2
    return board.cycles, board.stop_profile()


@pytest.mark.parametrize(
    ("folder", "board", "mhz"),
    [
        ("crypto_kem/ml-kem-512/m4", "stm32f4discovery", 24),
        ("crypto_kem/ml-kem-512/m4", "stm32f4discovery", 168),  # tables in flash
        ("crypto_dh/x25519/m4", "stm32f4discovery", 168),  # code that overflows the cache
        ("crypto_kem/rlwe256/m4", "nucleo-l4r5zi", 120),  # short lines and slow banks
    ],
)
def test_every_instruction_has_the_same_cycles_and_stalls(folder, board, mhz):
    built = image(folder, "speed", board=board)
    assert profile(built, mhz, singly=False) == profile(built, mhz, singly=True)


def test_lazy_stacking_does_not_hide_the_wait_states_before_it():
    def cycles(singly):
        program = Program(
            "fpu_on; poke FLASH_ACR, 7; vmov s0, r0; svc #0",
            ".balign 64; function svcall; .rept 8; add.w r0, #1; .endr; vmov s0, r0; bx lr",
        )
        if singly:
            program.set_watchpoints([Watchpoint(0x60000000, 4, True, True)])
        return program.run_to("done")

    assert cycles(singly=False) == cycles(singly=True)
