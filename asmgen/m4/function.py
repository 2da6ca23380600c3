"""Compiles blocks, and wraps them as functions that keep the AAPCS."""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from asmgen.m4 import spare
from asmgen.m4.block import Block
from asmgen.m4.dead import pruned
from asmgen.m4.emit import assign
from asmgen.m4.instructions import Unit
from asmgen.m4.memory import SPILLS, Place, Span
from asmgen.m4.ops import Op
from asmgen.m4.schedule import cycles, schedule, stall, weighed
from asmgen.m4.short import NEVER_STALL, shortened
from asmgen.m4.spelling import spelled
from asmgen.m4.spill import Slot, Spilled, spill
from asmgen.m4.syntax import parse

# In the order in which they are taken: the first five need no saving.
REGISTERS = ("r0", "r1", "r2", "r3", "r12", "lr", *(f"r{k}" for k in range(4, 12)))
CALLEE_SAVED = (*(f"r{k}" for k in range(4, 12)), "lr")
FPU_ROUNDS = 3


@dataclass(frozen=True)
class Code:
    lines: Sequence[str]
    frame: int  # bytes of stack, from SP up
    cycles: int


def _occupied(spilled: Spilled) -> dict[Place, list[range]]:
    """When the block itself has something in each FPU register."""
    spans: dict[Place, list[range]] = {}
    for position, op in enumerate(spilled.steps):
        if isinstance(op, Op):
            for place in op.place if isinstance(op.place, tuple) else [op.place]:
                if isinstance(place, Place):
                    start = spans[place][0].start if place in spans else position
                    spans[place] = [range(start, position + 1)]
    return spans


def _free_stack(spilled: Spilled, floor: int) -> Iterator[Place]:
    """The words from `floor` up that the block itself leaves alone."""
    extents = (e for op in spilled.steps if isinstance(op, Op) for e in op.extents)
    own = (e for e in extents if isinstance(e, Span) and e.region == "sp")
    taken = {offset for span in own for offset in span.offsets or ()}
    for offset in itertools.count(floor, 4):
        if taken.isdisjoint(range(offset, offset + 4)):
            yield Place("sp", offset, SPILLS)


def _places(
    spilled: Spilled, wanted: Iterable[Slot], fpu: Sequence[int], floor: int
) -> dict[Slot, Place]:
    """The wanted slots go to the FPU as far as they fit, and all others to the stack."""
    places: dict[Slot, Place] = {}
    spans = _occupied(spilled)
    for slot in wanted:
        for place in (Place(f"s{k}") for k in fpu):
            if all(s.stop <= slot.first or s.start > slot.last for s in spans.get(place, [])):
                spans.setdefault(place, []).append(range(slot.first, slot.last + 1))
                places[slot] = place
                break
    fresh, busy_until = _free_stack(spilled, floor), dict[Place, int]()
    for slot in spilled.slots():
        if slot not in places:
            free = (place for place, last in busy_until.items() if last < slot.first)
            places[slot] = next(free, None) or next(fresh)
            busy_until[places[slot]] = slot.last
    return places


def compile_block(
    block: Block,
    registers: Sequence[str] = REGISTERS,
    fpu: Sequence[int] = (),
    floor: int = 0,
) -> Code:
    """Spills go to the given spare words where that removes a stall, and else to the stack from
    offset `floor` up."""
    spilled = spill(pruned(block), len(registers))
    slots = spilled.slots()
    used = {value for op in spilled.ops(dict.fromkeys(slots, Place("s0"))) for value in op.inputs}
    live = sum(argument in used for argument in block.arguments)
    wanted: list[Slot] = []
    attempts = []
    for _ in range(FPU_ROUNDS if fpu else 1):
        places = _places(spilled, wanted, fpu, floor)
        ops = spilled.ops(places)
        slot_of = {
            op: getattr(step, "slot", None) for op, step in zip(ops, spilled.steps, strict=True)
        }
        order = schedule(ops, len(registers), live)
        attempts.append((cycles(order), cycles(order, fpu=False), order, places))
        blame = Counter(
            slot
            for before, op in itertools.pairwise(order)
            if stall(before, op)
            for slot in (slot_of[before], slot_of[op] if op.unit == Unit.LOAD else None)
            if slot
        )
        if not blame:
            break
        wanted += sorted(
            (s for s in blame if s not in wanted), key=lambda s: (s.last - s.first) / s.reloads
        )
    total, _, order, places = min(attempts, key=lambda attempt: weighed(*attempt[:2]))
    frame = max((p.offset + 4 for p in places.values() if p.offset is not None), default=floor)
    lines = assign(order, block.arguments, spilled.results, registers)
    return Code(lines, frame, total - 1)


@dataclass(frozen=True)
class Function:
    """`contract` is its prototype, formula and bounds, for the banner."""

    name: str
    contract: str
    body: Code
    clobbers: Sequence[str] = ()  # by what the body calls, if that has a convention of its own
    stall_price: int = NEVER_STALL  # in halfwords. With less, it takes lone 16-bit forms too.
    is_aligned: bool = True  # whether its body must begin on a word boundary

    @functools.cached_property
    def _named(self) -> set[str]:
        code = [statement for line in self.body.lines for statement in parse(line)]
        named = {*self.clobbers, *(name for statement in code for name in statement.registers)}
        if any(statement.mnemonic in ("bl", "blx") for statement in code):
            named.add("lr")
        return named

    @property
    def _saved(self) -> list[str]:
        return [register for register in CALLEE_SAVED if register in self._named]

    @property
    def _spare_words(self) -> int:
        return max((k + 1 for name, k in spare.NAMES.items() if name in self._named), default=0)

    def _layout(self, fpu: bool) -> tuple[int, int]:
        """The FPU registers that it saves, and the bytes below those."""
        if fpu:
            return max(self._spare_words - spare.SCRATCH, 0), self.body.frame
        return 0, self.body.frame + 4 * self._spare_words

    def _stack(self, fpu: bool) -> int:
        pushed, frame = self._layout(fpu)
        return 4 * (len(self._saved) + pushed) + frame

    @property
    def stack(self) -> int:
        return self._stack(fpu=True)

    @property
    def cycles(self) -> int:
        """An estimate, for choosing between variants and for weighing strategies."""
        pushed, frame = self._layout(fpu=True)
        cycles = self.body.cycles + (2 * len(self._saved) + 5 if self._saved else 2)
        if pushed:
            cycles += 2 * pushed + 2
        return cycles + 2 if frame else cycles

    def _frame(self, fpu: bool) -> tuple[list[str], list[str]]:
        """The lines that make and drop all but the saved core registers."""
        (pushed, frame), core = self._layout(fpu), 4 * len(self._saved)
        enter, leave = list[str](), list[str]()
        if pushed:
            names = f"s16-s{15 + pushed}" if pushed > 1 else "s16"
            enter += [f"vpush {{{names}}}", _depth(core + 4 * pushed)]
            leave += [f"vpop {{{names}}}", _depth(core)]
        if frame:
            size = "w" if self.is_aligned else ""
            enter += [f"sub{size} sp, sp, #{frame}", _depth(self._stack(fpu))]
            leave[:0] = [f"add{size} sp, sp, #{frame}", _depth(core + 4 * pushed)]
        return enter, leave

    def text(self, fpu: bool = True) -> str:
        """Unless `fpu`, its spare words are on the stack even in a build with an FPU."""
        lines = spare.written_out(self.body.lines, self.body.frame, fpu)
        body = shortened(lines, self.stall_price)
        enter, leave = map(spare.either, self._frame(fpu), self._frame(fpu=False))
        if saved := ", ".join(self._saved):
            offsets = [f".cfi_rel_offset {name}, {4 * k}" for k, name in enumerate(self._saved)]
            enter[:0] = [f"push.w {{{saved}}}", _depth(4 * len(self._saved)), *offsets]
            leave.append(f"pop.w {{{saved.replace('lr', 'pc')}}}")
        if "lr" not in self._saved:
            leave += [_depth(0), "bx lr"] if saved else ["bx lr"]
        stack = f"  stack: {self._stack(fpu)} bytes"
        if self._stack(fpu=False) != self._stack(fpu):
            stack += f", or {self._stack(fpu=False)} without an FPU"
        banner = [*self.contract.strip().splitlines(), stack]
        return section(self.name, banner, [*enter, *body, *leave], is_global=True)


def _depth(size: int) -> str:
    """Tells a debugger where the caller's registers are."""
    return f".cfi_def_cfa_offset {size}"


def section(name: str, banner: Sequence[str], body: Sequence[str], is_global: bool) -> str:
    """A routine in a section of its own, which the linker drops if nothing calls it."""
    head = [f'.section .text.{name}, "ax"']
    if is_global:
        head.append(f".global {name}")
    head += [f".type {name}, %function", ".balign 4", f"{name}:", ".cfi_startproc"]
    lines = [*head, *spelled(name, body), ".cfi_endproc", f".size {name}, . - {name}"]
    indented = [line if line.endswith(":") else f"    {line}" for line in lines]
    return "\n".join([*(f"@ {line}".rstrip() for line in banner), *indented, ""])


def kernel(
    name: str, contract: str, variants: Iterable[Block], fpu: Sequence[int] = range(16)
) -> Function:
    """The fastest of some ways to write one function, with as few registers as pay."""

    def instructions(choice: tuple[Block, int]) -> int:
        block, count = choice
        return len(spill(pruned(block), count).steps) + 2 * max(count - 5, 0)

    blocks = list(variants)
    counts = range(5, 15) if len(blocks[0].ops) < 400 else [14]
    choices = sorted(((block, count) for block in blocks for count in counts), key=instructions)
    # Stalls can outweigh a few instructions, so the shortest is not always the fastest.
    finalists = choices[: 5 if len(counts) > 1 else 3]
    compiled = (compile_block(b, REGISTERS[:count], fpu) for b, count in finalists)
    return min((Function(name, contract, code) for code in compiled), key=lambda f: f.cycles)
