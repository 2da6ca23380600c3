"""The three commands."""

from asmgen.sike_hardware import rounds
from asmgen.sike_hardware.machine import (
    ELEMENTS,
    EPHEMERAL,
    PORT,
    RATE,
    SIKE,
    WORK,
    Area,
    Op,
    field_word,
    latency,
    word,
)
from asmgen.sike_hardware.program import Program
from asmgen.sike_hardware.rounds import THREE, TWO

PUBLIC_KEY, FALLBACK, SCALAR, HEAD, TAIL, MESSAGE, SECRET = PORT.values()
INVARIANT = Area(WORK.address, 2 * SIKE.fp_bytes)


def _keypair(p: Program) -> None:
    p.over(Area(SCALAR.address + SCALAR.size - 1, 1), Op.MASK, (1 << THREE.bits % 8) - 1)
    rounds.make_key(p, THREE, SCALAR, PUBLIC_KEY)


def _encrypt_head(p: Program, head: Area) -> None:
    p.hash(MESSAGE, PUBLIC_KEY)
    p.over(EPHEMERAL, Op.SQUEEZE)
    rounds.make_key(p, TWO, EPHEMERAL, head)


def _mask(p: Program, target: Area, source: Area) -> None:
    p.hash(INVARIANT)
    p.over(source, Op.ABSORB)
    p.emit(Op.POSITION, 0)
    p.over(target, Op.SQUEEZE)


def _encaps(p: Program) -> None:
    _encrypt_head(p, HEAD)
    rounds.agree(p, TWO, EPHEMERAL, PUBLIC_KEY, INVARIANT)
    _mask(p, TAIL, MESSAGE)
    p.hash(MESSAGE, HEAD, TAIL)
    p.over(SECRET, Op.SQUEEZE)


def _decaps(p: Program) -> None:
    rounds.agree(p, THREE, SCALAR, HEAD, INVARIANT)
    _mask(p, MESSAGE, TAIL)
    _encrypt_head(p, WORK)
    for start in range(0, HEAD.size, RATE):  # Keccak's state holds one of the two for a while
        size = min(RATE, HEAD.size - start)
        p.emit(Op.CLEAR)
        p.over(Area(WORK.address + start, size), Op.ABSORB)
        p.emit(Op.POSITION, 0)
        p.over(Area(HEAD.address + start, size), Op.COMPARE)
    p.emit(Op.CLEAR)
    for differs, area in enumerate((MESSAGE, FALLBACK)):
        p.emit(Op.POSITION, 0)
        p.over(area, Op.ABSORB_IF, differs)
    p.finish_hash(MESSAGE.size, (HEAD, TAIL))
    p.over(SECRET, Op.SQUEEZE)
    for area in (FALLBACK, SCALAR):
        p.over(area, Op.MASK, 0)


def _wipe(p: Program) -> None:
    """All that is not a result."""
    for area in (MESSAGE, EPHEMERAL, WORK):
        p.over(area, Op.MASK, 0)
    p.emit(Op.CLEAR)
    p.main += [field_word(Op.LOAD, k) for k in range(ELEMENTS) if k not in p.names.constants]
    p.emit(Op.WAIT, times=latency(Op.MULTIPLY))
    p.emit(Op.JUMP, 0)


def program() -> Program:
    p, ends = Program(), []
    p.names.constant(0)
    for command in (_keypair, _encaps, _decaps):
        p.begin_command()
        command(p)
        ends.append(len(p.main))
        p.emit(Op.JUMP)
    for end in ends:
        p.main[end] = word(Op.JUMP, p.address())
    _wipe(p)
    return p
