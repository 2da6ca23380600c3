"""Shortens compiled code, by renaming its registers until many instructions have a 16-bit form.

Those forms need r0-r7. They are taken in pairs that lie close together, because a longer run of
32-bit instructions off their word boundary would starve the pipeline.
"""

import functools
import random
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from asmgen.m4.function import REGISTERS
from asmgen.m4.instructions import INSTRUCTIONS

REGISTER = re.compile(r"\b(?:r\d+|lr)\b")
LOW = "(r[0-7])"
BETWEEN_A_PAIR = 2  # 32-bit instructions

# Some of these set N and Z where the long form does not. None differs in the carry.
SHORT_FORMS = [
    (rf"(ldr|str)\.w {LOW}, \[(sp|r[0-7]), (#\d+)\]", r"\1.n \2, [\3, \4]"),
    (rf"mov\.w {LOW}, (#\d)", r"movs.n \1, \2"),
    (r"mov\.w (\w+), (\w+)", r"mov.n \1, \2"),
    (rf"(adds|subs)\.w {LOW}, {LOW}, {LOW}", r"\1.n \2, \3, \4"),
    (rf"(adc|sbc)s\.w {LOW}, \2, {LOW}", r"\1s.n \2, \3"),
    (rf"adcs\.w {LOW}, {LOW}, \1", r"adcs.n \1, \2"),
    (rf"bic\.w {LOW}, \1, {LOW}", r"bics.n \1, \2"),
    (r"add\.w (\w+), \1, (\w+)", r"add.n \1, \2"),
    (r"add\.w (\w+), (\w+), \1", r"add.n \1, \2"),
]


@functools.cache
def _short(line: str) -> str | None:
    """An instruction's 16-bit form, which is empty for a move of a register to itself."""
    if re.fullmatch(r"mov\.w (\w+), \1", line):
        return ""
    matches = ((re.fullmatch(pattern, line), form) for pattern, form in SHORT_FORMS)
    return next((match.expand(form) for match, form in matches if match), None)


def _shortened(forms: Sequence[str | None]) -> list[int]:
    """The instructions that take their short form."""
    chosen: list[int] = []
    waiting = None
    for at, form in enumerate(forms):
        if form:
            if waiting is not None and at - waiting <= BETWEEN_A_PAIR + 1:
                chosen += waiting, at
                waiting = None
            else:
                waiting = at
    return chosen


def _saving(forms: Sequence[str | None]) -> float:
    """Halfwords. A move that goes saves a cycle too, and a lone short form may yet find a mate."""
    return len(_shortened(forms)) + 4 * forms.count("") - forms.count(None) / 4


@dataclass(eq=False)
class _Life:
    """A register's contents, from when they are written until they are last read. Instruction k
    reads at time 2 k, and writes at 2 k + 1."""

    register: str
    start: int
    end: int
    pinned: bool = False
    lines: set[int] = field(default_factory=set)


def _results(line: str) -> tuple[int, int]:
    """How many of its first registers an instruction only writes, and how many it also reads."""
    mnemonic = re.split(r"[. ]", line)[0]
    if mnemonic == "bx":
        return 0, 0
    instruction = INSTRUCTIONS[mnemonic]
    return instruction.results - instruction.tied, instruction.tied


def _lives(lines: Sequence[str], results: Collection[str]) -> list[list[_Life]]:
    """For each instruction, those of the registers that it names."""
    latest: dict[str, _Life] = {}
    named = []
    for at, line in enumerate(lines):
        registers = REGISTER.findall(line)
        written, overwritten = _results(line)
        read = [latest.setdefault(r, _Life(r, -1, 0, pinned=True)) for r in registers[written:]]
        for k, life in enumerate(read):
            life.end = max(life.end, 2 * at + (k < overwritten))
        fresh = [_Life(register, 2 * at + 1, 2 * at + 1) for register in registers[:written]]
        latest |= {life.register: life for life in fresh}
        named.append(fresh + read)
        for life in named[-1]:
            life.lines.add(at)
    for register in results:
        latest[register].end, latest[register].pinned = 2 * len(lines), True
    return named


def _entangled(lives: Sequence[_Life], one: _Life, other: str) -> list[_Life]:
    """The lives that must change places with `one` if it is to move to the other register."""
    group: list[_Life] = []
    end = -2
    for life in lives:
        if life.register in (one.register, other):
            if life.start > end:
                if one in group:
                    break
                group = []
            group.append(life)
            end = max(end, life.end)
    return group


def packed(lines: Sequence[str], results: Collection[str] = (), trials: int = 30) -> list[str]:
    """The same straight code in fewer bytes, and still in whole words. Its arguments stay in their
    registers, as do the results that are named. An offset from a pointer must be below 128.
    The search makes so many `trials` for each line."""
    lines = [line for line in lines if not line.startswith("@")]
    named = _lives(lines, results)
    lives = sorted(dict.fromkeys(life for row in named for life in row), key=lambda x: x.start)
    templates = [REGISTER.sub("{}", line) for line in lines]

    def spelled(at: int) -> str:
        return templates[at].format(*(life.register for life in named[at]))

    def exchange(group: Sequence[_Life], first: str, second: str) -> None:
        for life in group:
            life.register = second if life.register == first else first
        for at in {at for life in group for at in life.lines}:
            forms[at] = _short(spelled(at))

    forms = [_short(line) for line in lines]
    rng, saving, trials = random.Random(0), _saving(forms), trials * len(lines)
    for trial in range(trials):  # annealing, in which a loss is less and less welcome
        one, other = rng.choice(lives), rng.choice(REGISTERS)
        group, first = _entangled(lives, one, other), one.register
        if other != first and not any(life.pinned for life in group):
            exchange(group, first, other)
            if (now := _saving(forms)) >= saving - 1.5 * rng.random() * (1 - trial / trials):
                saving = now
            else:
                exchange(group, first, other)
    short = set(_shortened(forms))
    return [(at in short and form) or spelled(at) for at, form in enumerate(forms) if form != ""]
