"""Field operations as Cortex-M4 subroutines with a private convention, and their callers.

A routine takes its result's and its operands' addresses in r0 and up, and a factor in r3. It keeps
no register and leaves the GE flags alone. It has no frame: its return address and its spills go to
the bottom of its caller's. That makes a call 20 cycles cheaper than one from C.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from asmgen.curves.calls import Call, Calls
from asmgen.m4 import REGISTERS, Block, Code, Function, Place, Value
from asmgen.m4.function import section

RETURN = Place("sp", 0)
RETURN_IS_SAVED = f".cfi_offset lr, {RETURN.offset}"  # for a debugger


def start() -> tuple[Block, list[Value]]:
    """A routine's block, and its four arguments."""
    block = Block()
    *arguments, back = map(block.argument, ("r0", "r1", "r2", "r3", "lr"))
    block.write(RETURN, back)
    return block, arguments


def end(block: Block) -> Block:
    block.results = {"lr": block.read(RETURN)}
    return block


def text(label: str, formula: str, lines: Sequence[str], is_global: bool = True) -> str:
    saves = (k + 1 for k, line in enumerate(lines) if line.startswith("str") and " lr, " in line)
    at = next(saves, 0)
    return section(label, [formula], [*lines[:at], RETURN_IS_SAVED, *lines[at:]], is_global)


def _selection(size: int) -> list[str]:
    """[r0] = [r1] where the GE flags are set, and else [r2]."""
    assert size % 16 == 0
    choices = [f"sel r{k}, r{k}, r{k + 4}" for k in range(4, 8)]
    turn = ["ldm.n r1!, {r4-r7}", "ldm.w r2!, {r8-r11}", *choices, "stm.n r0!, {r4-r7}"]
    return [f"movs.n r3, #{size // 16}", "1:", *turn, "subs.n r3, #1", "bne.n 1b"]


@dataclass(frozen=True)
class Routines:
    text: str
    scratch: int  # the bytes that they use of their caller's frame
    size: int  # of an element, in bytes
    label: Callable[[Call], tuple[str, int | None]]  # which routine makes a call, and its factor

    def row(self, elements: Iterable[str]) -> dict[str, int]:
        return {element: k * self.size for k, element in enumerate(elements)}

    def caller(
        self, name: str, contract: str, calls: Calls, *structures: dict[str, int]
    ) -> Function:
        """A C function whose arguments point to structures, each given as its elements' offsets.
        The argument after those is the secret bit of a selection. The frame holds the routines'
        scratch, those elements' addresses and the local elements, so that any address takes one
        short instruction."""
        lines, frame, address = list[str](), self.scratch, dict[str, str]()
        if calls.selects:
            bit = f"r{len(structures)}"
            lines += [f"negs {bit}, {bit}", f"uadd8 {bit}, {bit}, {bit}"]
        for k, structure in enumerate(structures):
            reached = 0
            for element, offset in structure.items():
                if offset != reached:
                    lines.append(f"adds.n r{k}, #{offset - reached}")
                lines.append(f"str.n r{k}, [sp, #{frame}]")
                address[element], frame, reached = f"ldr.n {{}}, [sp, #{frame}]", frame + 4, offset
        for element in calls.local_places:
            address[element], frame = f"add.n {{}}, sp, #{frame}", frame + self.size
        for call in (part for whole in calls.calls for part in whole.in_rows()):
            width = len(call.results)
            setting = [
                address[place].format(f"r{k}") for k, place in enumerate(call.places[::width])
            ]
            lines += [f"@ {call}", *sorted(setting, reverse=True)]  # loads in a row overlap
            if call.operation == "select":
                lines += _selection(width * self.size)
                continue
            label, factor = self.label(call)
            if factor:
                lines.append(
                    f"movs.n r3, #{factor}" if factor < 256 else f"movw r3, #{factor & 0xFFFF}"
                )
                if factor >> 16:
                    lines.append(f"movt r3, #{factor >> 16}")
            lines.append(f"bl {label}")
        return Function(name, contract, Code(lines, frame, 0), clobbers=REGISTERS)
