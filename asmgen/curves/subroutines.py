"""Field operations as Cortex-M4 subroutines with a private convention, and their callers.

A routine takes its result's and its operands' addresses in r0 and up, and a factor in r3. It keeps
no register and leaves the GE flags alone. It has no frame: its return address and its spills go to
the bottom of its caller's. That makes a call 20 cycles cheaper than one from C.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from asmgen.curves.calls import Call, Calls
from asmgen.m4 import REGISTERS, Block, Code, Function, Place, Value, compile_block
from asmgen.m4.function import section
from asmgen.m4.short import shortened

RETURN = Place("sp", 0)
SAVE_RETURN = f"str.w lr, [sp, #{RETURN.offset}]"
RETURN_IS_SAVED = f".cfi_offset lr, {RETURN.offset}"  # for a debugger


def start() -> tuple[Block, list[Value]]:
    """A routine's block, and its four arguments."""
    block = Block()
    *arguments, back = map(block.argument, ("r0", "r1", "r2", "r3", "lr"))
    block.write(RETURN, back)
    return block, arguments


def end(block: Block) -> Code:
    """It returns by whichever register its return address is loaded into."""
    block.results = {"lr": block.read(RETURN)}
    code = compile_block(block)
    *lines, last = code.lines
    if not last.startswith("mov.w lr, "):
        lines, last = [*lines, last], "lr"
    return Code([*shortened(lines), f"bx {last.split()[-1]}"], code.frame, code.cycles + 3)


def routine(write: Callable[..., None]) -> Code:
    """`write` takes a block and its four arguments. LR is saved only if that pays."""
    block, arguments = start()
    write(block, *arguments)
    leaf = Block()
    write(leaf, *map(leaf.argument, REGISTERS[:4]))
    code = compile_block(leaf, [register for register in REGISTERS if register != "lr"], floor=4)
    plain = Code([*shortened(code.lines), "bx lr"], code.frame, code.cycles + 2)
    return min(plain, end(block), key=lambda code: code.cycles)


def text(label: str, formula: str, lines: Sequence[str], is_global: bool = True) -> str:
    """Unless the routine never names LR, its return address is in the frame, or is put there."""
    if any("lr" in line for line in lines[:-1]):
        saves = (k + 1 for k, line in enumerate(lines) if line == SAVE_RETURN)
        at = next(saves, 0)
        lines = [*lines[:at], RETURN_IS_SAVED, *lines[at:]]
    return section(label, [formula], lines, is_global)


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
        return Function(name, contract, Code(lines, frame, 0), REGISTERS, is_aligned=False)
