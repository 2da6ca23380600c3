"""Field operations as subroutines with a private convention, and functions that string them up.

A routine takes its arguments in r0 and up, and keeps no core register. It has no frame: it spills
to the bottom of its caller's. Its return address waits in s13, and the caller's two pointers in
s14 and s15. That makes a call 20 cycles cheaper than one from C, and products need no tightening.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from asmgen.curve448.field import BYTES, Field
from asmgen.curve448.products import Tiling
from asmgen.m4 import REGISTERS, Block, Code, Function, Value, compile_block
from asmgen.m4.emit import narrow_in_pairs
from asmgen.m4.function import section

LOOSE_BYTES = BYTES + 4
SCRATCH, RETURN, POINTERS = range(13), "s13", ("s14", "s15")
DWARF_RETURN = 64 + 13  # a debugger's number for s13
TILING = Tiling((4, 3), (4, 3), (4, 4), (6, 3, 5))


def _multiply(f: Field, c: Value, a: Value, b: Value, _: Value) -> None:
    f.store(c, f.multiply(f.at(a, True), f.at(b)), True)


def _multiply_tight(f: Field, c: Value, a: Value, b: Value, _: Value) -> None:
    f.store(c, f.multiply(f.at(a), f.at(b)), True)


def _square(f: Field, c: Value, a: Value, *_: Value) -> None:
    f.store(c, f.square(f.tighten(f.at(a, True))), True)


def _add(f: Field, c: Value, a: Value, b: Value, _: Value) -> None:
    f.store(c, f.add(f.at(a, True), f.at(b, True)), True)


def _subtract(f: Field, c: Value, a: Value, b: Value, _: Value) -> None:
    f.store(c, f.subtract(f.at(a, True), f.at(b, True)), True)


def _accumulate(f: Field, c: Value, a: Value, b: Value, factor: Value) -> None:
    f.store(c, f.accumulate(f.at(a, True), factor, f.at(b, True)), True)


ROUTINES: dict[str, tuple[str, Callable[[Field, Value, Value, Value, Value], None]]] = {
    "multiply": ("[r0] = [r1] [r2], where [r2] is tight and needs no top word", _multiply),
    "multiply_tight": ("[r0] = [r1] [r2], where both are tight", _multiply_tight),
    "square": ("[r0] = [r1]^2", _square),
    "add": ("[r0] = [r1] + [r2], tight", _add),
    "subtract": ("[r0] = [r1] - [r2], tight", _subtract),
    "accumulate": ("[r0] = r3 [r1] + [r2]", _accumulate),
}


@dataclass(frozen=True)
class Routine:
    name: str
    formula: str
    body: Code

    def text(self) -> str:
        body = narrow_in_pairs(self.body.lines)
        if any(" lr" in line for line in body):
            away = f".cfi_register lr, {DWARF_RETURN}"
            body = [f"vmov {RETURN}, lr", away, *body, f"vmov lr, {RETURN}", ".cfi_restore lr"]
        return section(self.name, [self.formula], [*body, "bx lr"], is_global=False)


def compiled() -> dict[str, Routine]:
    routines = {}
    for name, (formula, write) in ROUTINES.items():
        block = Block()
        c, a, b, factor = (block.argument(f"r{k}") for k in range(4))
        write(Field(block, TILING), c, a, b, factor)
        routines[name] = Routine(
            f"loose_{name}", formula, compile_block(block, fpu=SCRATCH, dense=True)
        )
    return routines


Call = tuple[str | int, ...]  # a routine's name, and names of elements or a number


def program(
    name: str,
    contract: str,
    structures: Sequence[Mapping[str, int]],
    calls: Sequence[Call],
    routines: Mapping[str, Routine],
) -> Function:
    """A C function whose arguments point to structures, given as the offsets of their elements.
    Any other element lies in the frame."""
    places = {
        element: (pointer, offset)
        for pointer, structure in zip(POINTERS, structures, strict=False)
        for element, offset in structure.items()
    }
    frame = max(routines[str(routine)].body.frame for routine, *_ in calls)
    lines = [f"vmov {POINTERS[k]}, r{k}" for k in range(len(structures))]
    cycles = 0
    for routine, *arguments in calls:
        lines.append(f"@ {routine}: {', '.join(map(str, arguments))}")
        for k, argument in enumerate(arguments):
            if isinstance(argument, int):
                lines.append(f"mov.w r{k}, #{argument}")
                continue
            if argument not in places:
                places[argument], frame = ("sp", frame), frame + LOOSE_BYTES
            base, offset = places[argument]
            if base == "sp":
                lines.append(f"addw r{k}, sp, #{offset}")
            else:
                lines += [f"vmov r{k}, {base}", *[f"addw r{k}, r{k}, #{offset}"] * bool(offset)]
        lines.append(f"bl {routines[str(routine)].name}")
        cycles += routines[str(routine)].body.cycles
    return Function(name, contract, Code(lines, frame, cycles), clobbers=REGISTERS)
