"""Gives a block's bytes their registers. When none is free, the byte that is needed last makes way.

Loads, stores and moves leave the flags alone, so a spill fits between any two instructions."""

import heapq
import itertools
import math
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator

from asmgen.avr.block import Block, Byte, Op

USUAL_REGISTERS = range(3, 28)  # r0 and r1 take products, r2 is zero, and Y and Z are pointers
UPPER = 16  # only registers from here up take an immediate
FAR = 80  # instructions; a byte that is idle for longer makes way for a MOVW
COMMUTES = {"add", "adc", "and", "or", "eor"}


def _with_saved_carries(ops: Iterable[Op]) -> Iterator[Op]:
    for op in ops:
        yield op
        if op.saved_carry:
            yield Op("mask", results=(op.saved_carry,))


def _access(address: str, register: int, stores: bool) -> str:
    kind = "" if address == "X+" else "d" if address[:2] in ("Y+", "Z+") else "s"
    assert kind != "d" or int(address[2:]) < 64, address
    return f"st{kind} {address}, r{register}" if stores else f"ld{kind} r{register}, {address}"


class Allocation:
    """`spill_area` is a symbol. Without one, the bytes must fit the registers."""

    def __init__(
        self, block: Block, spill_area: str = "", registers: Collection[int] = USUAL_REGISTERS
    ) -> None:
        self.lines: list[str] = []
        self.spill_bytes = 0
        self._area, self._registers = spill_area, registers
        self._holds: dict[int, Byte] = {}
        self._places: dict[Byte, int] = {}
        self._slots: dict[Byte, int] = {}
        self._free_slots: list[int] = []
        self._uses: dict[Byte, deque[int]] = defaultdict(deque)
        ops = list(_with_saved_carries(block.ops))
        for at, op in enumerate(ops):
            for source in op.sources:
                self._uses[source].append(at)
        for self._now, op in enumerate(ops):
            self._emit(op)

    def _place(self, byte: Byte, register: int) -> None:
        self._holds.pop(self._places.get(byte, -1), None)
        self._holds[register], self._places[byte] = byte, register

    def _release(self, byte: Byte) -> None:
        self._holds.pop(self._places.pop(byte, -1), None)

    def _address(self, byte: Byte) -> str:
        return f"{self._area}+{self._slots[byte]}" if byte in self._slots else byte.home

    def _can_be_reloaded(self, byte: Byte) -> bool:
        return bool(self._address(byte)) or byte.constant is not None

    def _distance(self, register: int) -> float:
        """To the next use of what it holds. A byte that must be stored first counts as nearer."""
        if not (byte := self._holds.get(register)):
            return math.inf
        weight = 2 if self._can_be_reloaded(byte) else 1 if self._area else 0
        return weight * (self._uses[byte][0] - self._now)

    def _vacate(self, register: int) -> int:
        if byte := self._holds.get(register):
            if not self._can_be_reloaded(byte):
                assert self._area, "the block needs more registers than it has"
                if not self._free_slots:
                    self._free_slots, self.spill_bytes = [self.spill_bytes], self.spill_bytes + 1
                self._slots[byte] = heapq.heappop(self._free_slots)
                self.lines.append(_access(self._address(byte), register, stores=True))
            self._release(byte)
        return register

    def _free_register(self, busy: Collection[Byte], upper: bool = False) -> int:
        """It leaves whole pairs and upper registers free where it can."""
        fitting = [r for r in self._registers if r >= UPPER * upper]
        if free := [r for r in fitting if r not in self._holds]:
            return min(free, key=lambda r: (r ^ 1 in free, r))
        return self._vacate(
            max((r for r in fitting if self._holds[r] not in busy), key=self._distance)
        )

    def _register(self, byte: Byte) -> int | None:
        return self._places.get(byte, byte.register)

    def _copy(self, byte: Byte, busy: Collection[Byte], upper: bool = False) -> int:
        source = self._register(byte)
        register = self._free_register(busy, upper or (source is None and bool(byte.constant)))
        if source is not None:
            self.lines.append(f"mov r{register}, r{source}")
        elif byte.constant:
            self.lines.append(f"ldi r{register}, {byte.constant:#04x}")
        else:
            self.lines.append(_access(self._address(byte), register, stores=False))
        return register

    def _fetch(self, byte: Byte, busy: Collection[Byte]) -> int:
        if self._register(byte) is None:
            self._place(byte, self._copy(byte, busy))
        register = self._register(byte)
        assert register is not None
        return register

    def _ends_here(self, byte: Byte) -> bool:
        return byte.register is None and self._uses[byte][-1] == self._now

    def _finish(self, op: Op, *registers: int) -> None:
        for source in op.sources:
            self._uses[source].popleft()
            if not self._uses[source]:
                self._release(source)
                if source in self._slots:
                    heapq.heappush(self._free_slots, self._slots.pop(source))
        for result, register in zip(op.results, registers, strict=True):
            self._release(self._holds.get(register, result))
            if self._uses[result]:
                self._place(result, register)

    def _rescue_product(self, busy: Collection[Byte]) -> None:
        live = [self._holds[r] for r in (0, 1) if r in self._holds]
        live = [byte for byte in live if not self._ends_here(byte)]
        pairs = {
            r: min(self._distance(r), self._distance(r + 1))
            for r in self._registers
            if len(live) == 2 and r % 2 == 0 and r + 1 in self._registers
        }
        if pairs and pairs[low := max(pairs, key=pairs.__getitem__)] > FAR:
            for k in 0, 1:
                self._vacate(low + k)
            self.lines.append(f"movw r{low}, r0")
            for k, byte in enumerate(live):
                self._place(byte, low + k)
        else:
            for byte in live:
                self._place(byte, self._copy(byte, [*busy, *live]))

    def _compute(self, op: Op) -> None:
        def cost_of_overwriting(byte: Byte) -> int:
            return 2 if not self._ends_here(byte) else self._places.get(byte, 2) < 2

        first, *others = op.sources
        if op.mnemonic in COMMUTES:
            first, *others = sorted(op.sources, key=cost_of_overwriting)
        operands = [f"r{self._fetch(other, op.sources)}" for other in others]
        register, upper = self._places.get(first), bool(op.text)
        if register is None or not self._ends_here(first) or register < UPPER * upper:
            if register is None and not self._ends_here(first) and self._is_needed_soon(first):
                self._fetch(first, op.sources)
            register = self._copy(first, op.sources, upper)
        operands = [f"r{register}", *operands, *filter(None, [op.text])]
        self.lines.append(f"{op.mnemonic} {', '.join(operands)}")
        self._finish(op, register)

    def _is_needed_soon(self, byte: Byte) -> bool:
        later = itertools.dropwhile(self._now.__eq__, self._uses[byte])
        return byte.register is None and next(later) - self._now < len(self._registers)

    def _emit(self, op: Op) -> None:
        if op.mnemonic == "mul":
            self._rescue_product(op.sources)
            x, y = (self._fetch(source, op.sources) for source in op.sources)
            self.lines.append(f"mul r{x}, r{y}")
            self._finish(op, 0, 1)
        elif op.mnemonic == "mask":
            register = self._free_register(())
            self.lines.append(f"sbc r{register}, r{register}")
            self._finish(op, register)
        elif op.mnemonic in ("store", "keep"):
            register = self._fetch(op.sources[0], ())
            is_store = op.mnemonic == "store"
            self.lines.append(
                _access(op.text, register, True) if is_store else f"mov {op.text}, r{register}"
            )
            self._finish(op)
        elif op.mnemonic == "repoint":
            pointer, *instructions = op.text.split("\n")
            waiting = (byte for byte, uses in self._uses.items() if uses)
            assert not any(byte.home.startswith(f"{pointer}+") for byte in waiting)
            self.lines += instructions
        else:
            self._compute(op)
