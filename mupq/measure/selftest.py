"""Times the same images on a board and on its virtual twin."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mupq.board.timing_rules import RULES
from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.catalog.targets import Target
from mupq.measure import Measurement
from mupq.rig import Rig
from mupq.system import paths

ROUNDS = 5  # of a folder
PREAMBLE = r"""
    .syntax unified; .thumb
    .macro set reg, value
        movw \reg, #:lower16:\value; movt \reg, #:upper16:\value
    .endm
    .macro poke address, value
        set r10, \address; set r11, \value; str r11, [r10]
    .endm
    .bss; .balign 8
    SRAM1: .space 512
    own_sp: .space 4
    .text
"""
PROGRAM = """
    .balign 16; .type {label}, %function
{label}:
    push {{r4-r11, lr}}; vpush {{s16-s31}}; set r0, own_sp; mov r1, sp; str r1, [r0]
    set r0, SRAM1; set r1, SRAM1+256; movs r2, #0
    {setup}
    .balign 16; .rept 8; mov.w r12, #0; .endr
    {code}
    .balign 2; .rept 8; mov.w r12, #0; .endr
    b.w leave
    .ltorg
"""
ENDING = """
    .balign 16
leave:
    set r0, own_sp; ldr r1, [r0]; mov sp, r1
    movs r0, #0; vpop {s16-s31}; pop {r4-r11, pc}
"""
# SysTick's handler is the harness's, and takes the same time on both sides.
EXCEPTION = "20 an exception", "str r4, [r3]; dsb; isb", "set r3, 0xE000ED04; mov.w r4, #1<<26"


@dataclass(frozen=True)
class Row:
    name: str
    board: int
    model: int


def _rules(target: Target) -> Iterator[tuple[str, str, str]]:
    """A rule about another bank of RAM is run for each that the board has."""
    for name, (code, _, *rest) in RULES.items():
        setup = "".join(rest)
        if not re.search("SRAM2|CCM", setup):
            yield name, code, setup
        elif "from CCM" not in name:
            for bank, address in target.banks:
                title = name.replace("SRAM2", bank) if "SRAM2" in name else f"{name} ({bank})"
                yield title, code, re.sub("SRAM2|CCM", hex(address), setup)
    yield EXCEPTION


def _write_folder(target: Target, scratch: Path) -> Folder:
    """Each rule twice: with its instructions, and with its set-up alone."""
    folder = scratch / "crypto_kem" / "timing-rules" / "m4"
    shutil.copytree(paths.PACKAGE / "templates" / "crypto_kem", folder)
    pairs = [(body, setup) for _, code, setup in _rules(target) for body in (code, "1:")]
    programs = [PROGRAM.format(label=f"rule{k}", setup=s, code=c) for k, (c, s) in enumerate(pairs)]
    table = "".join(f"    .word rule{k}\n" for k in range(len(programs)))
    table = f"    .global timing_rules; .balign 4\ntiming_rules:\n{table}    .word 0\n"
    (folder / "rules.s").write_text(PREAMBLE + "".join(programs) + ENDING + table)
    return Folder(folder)


def rules(board: Rig, twin: Rig, scratch: Path) -> list[Row]:
    target = board.platform.target
    folder, names = _write_folder(target, scratch), [name for name, *_ in _rules(target)]

    def cycles(rig: Rig) -> list[int]:
        job = Job(2 * len(names), clock_mhz=target.benchmark_mhz)
        counts = [done.numbers["rule cycles"] for done in rig.rounds(folder, "rules", job)]
        return [whole - rest for whole, rest in zip(counts[::2], counts[1::2], strict=True)]

    return [Row(*row) for row in zip(names, cycles(board), cycles(twin), strict=True)]


def folders(board: Rig, twin: Rig) -> list[Row]:
    rows, target = [], board.platform.target
    for name in target.processor.selftest:
        folder = Folder(paths.SOURCES / name)
        sides = [Measurement(rig, folder, target.benchmark_mhz) for rig in (board, twin)]
        for side in sides:
            side.speed(ROUNDS)
        for operation in sides[0].operations:
            real, modelled = (sum(side.samples(operation).cycles) // ROUNDS for side in sides)
            rows.append(Row(f"{folder.scheme}/{folder.implementation} {operation}", real, modelled))
    return rows
