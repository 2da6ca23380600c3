"""Elements from bytes and to bytes, and inversion."""

from asmgen.sike_hardware.machine import CHUNK_BYTES, DIGITS, SIKE, Area, Op, field_word, latency
from asmgen.sike_hardware.program import Program
from asmgen.sike_hardware.routine import Routine

STARTS = range(0, SIKE.fp_bytes, CHUNK_BYTES)
TWICE_P = 128  # its position in the converter's table
WINDOW = 4


def _join_chunks(r: Routine) -> None:
    terms = [r.read(f"chunk{k}") * r.constant(256**k) if k else r.read("chunk0") for k in STARTS]
    while len(terms) > 1:
        terms = [*terms[2:], terms[0] + terms[1]]
    r.write("joined", terms[0])


def _copy(r: Routine, target: str, source: str) -> None:
    r.write(target, r.read(source))


def load(p: Program, name: str, address: int) -> None:
    p.emit(Op.SEEK, address)
    for start in STARTS:
        p.emit(Op.CLEAR)
        p.emit(Op.ABSORB, times=min(CHUNK_BYTES, SIKE.fp_bytes - start))
        p.main.append(field_word(Op.LOAD, p.names.address(f"chunk{start}")))
    p.emit(Op.WAIT, times=latency(Op.LOAD))
    p.call(_join_chunks)
    p.call(_copy, name, "joined")


def store(p: Program, address: int, name: str) -> None:
    """Its digits stand for a number below 4 p, which takes one more byte. That is left zero."""
    area = Area(address, SIKE.fp_bytes + 1)
    p.over(area, Op.MASK, 0)
    for done in range(1, DIGITS + 1):
        p.main.append(field_word(Op.DIGIT_OF, 0, p.names.address(name), DIGITS - done))
        p.over(Area(address, min(8 * done, area.size)), Op.SCALE)
    for position in (TWICE_P, 0):
        for op in (Op.TRY, Op.REDUCE):
            p.emit(Op.POSITION, position)
            p.over(area, op)


def _odd_powers(r: Routine) -> None:
    power = r.read("inverse")
    square = power * power
    for k in range(1, 1 << WINDOW, 2):
        power = power * square if k > 1 else power
        r.write(f"power{k}", power)


def _times(r: Routine, name: str) -> None:
    r.write("inverse", r.read("inverse") * r.read(name))


def invert(p: Program) -> None:
    """The element called `inverse`, by Fermat's power in sliding windows."""
    bits, squarings = f"{SIKE.p - 2:b}"[1:], 0
    p.call(_odd_powers)
    while bits:
        window = bits[:WINDOW].rstrip("0") if bits[0] == "1" else "0"
        bits, squarings = bits[len(window) :], squarings + len(window)
        if window != "0":
            p.call(_times, "inverse", times=squarings)
            p.call(_times, f"power{int(window, 2)}")
            squarings = 0
