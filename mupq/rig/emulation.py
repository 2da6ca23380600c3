"""Counts each call's instructions from the log of qemu-user, and so needs none of its plugins."""

import bisect
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace

import capstone

from mupq.build.harness_job import Job
from mupq.build.image import Image, plain_name
from mupq.catalog import Folder
from mupq.errors import Failure
from mupq.records import Executed
from mupq.rig import Rig
from mupq.rig.transcript import Round

# A block's translation has a line for each instruction, with its address and its bytes. A QEMU
# without a disassembler, such as Ubuntu's, gives one address and then lines of bytes alone.
LISTED = re.compile(rb"0x([0-9a-f]+): +((?:[0-9a-f]{4,8} )*)|OBJD-T: ([0-9a-f]+)")
INSTRUCTION_SETS = {
    "a": (capstone.CS_ARCH_ARM, capstone.CS_MODE_ARM | capstone.CS_MODE_V8),
    "t": (capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_V8),
    "x": (capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM),
}
MULTIPLIES = re.compile(
    r"(?!.*\.f)(v|vq|vqr|vqd|vqrd|sq|sqr|sqd|sqrd|[sup])?m(ul|l[as]|aal|add|sub|mul|mla)"
)
CALLS = re.compile(r"bl[xr]?$")
RANDOM = "PQCLEAN_randombytes"
SLOWDOWN = 20


@dataclass
class Block:
    start: int
    function: str = ""
    is_entry: bool = False
    instructions: int = 0
    multiplies: int = 0
    returns_to: int | None = None  # if it ends in a call


@dataclass
class Trace:
    """Of one call of the API."""

    blocks: list[Block] = field(default_factory=list)

    @functools.cached_property
    def functions(self) -> list[Executed]:
        """Each with its own instructions, the most first. The tests' generator is left out."""
        totals: dict[str, Counter[str]] = {}
        for block in (block for block in self.outside({RANDOM}) if block.function != RANDOM):
            row = totals.setdefault(block.function, Counter())
            row["calls"] += block.is_entry
            row["instructions"] += block.instructions
            row["multiplies"] += block.multiplies
        made = (Executed(name, **row) for name, row in totals.items())
        return sorted(made, key=lambda one: (-one.instructions, one.function))

    def outside(self, functions: Collection[str]) -> Iterator[Block]:
        """The blocks, without those of the functions and all that they call."""
        returns, hidden_from = list[int](), None
        for block in self.blocks:
            if returns and returns[-1] == block.start:
                returns.pop()
            if hidden_from is not None and len(returns) < hidden_from:
                hidden_from = None
            if hidden_from is None:
                yield block
                hidden_from = len(returns) if block.function in functions else None
            if block.returns_to is not None:
                returns.append(block.returns_to)


class _Decoder:
    def __init__(self, image: Image) -> None:
        self.image, (self.base, self.bytes) = image, image.flat()
        self.disassemblers = {name: capstone.Cs(*kind) for name, kind in INSTRUCTION_SETS.items()}

    def _instruction(self, address: int) -> tuple[int, str]:
        """Its size and its mnemonic. The size holds even for one that capstone does not know."""
        offset, kind = address - self.base, self.image.instruction_set(address)
        code = self.bytes[offset : offset + 4] if offset >= 0 else b""
        size = 2 if kind == "t" and code[1:2] < b"\xe8" else 4
        decoded = self.disassemblers[kind].disasm_lite(code[:size], address)
        return size, next((mnemonic for _, _, mnemonic, _ in decoded), "")

    def block(self, start: int, length: int) -> Block:
        functions = self.image.functions
        symbol = functions[bisect.bisect_right(functions, start, key=lambda s: s.address) - 1]
        block, address = Block(start, plain_name(symbol.name), symbol.address == start), start
        while address < start + length:
            size, mnemonic = self._instruction(address)
            address += size
            block.instructions += 1
            block.multiplies += bool(MULTIPLIES.match(mnemonic))
            block.returns_to = address if CALLS.match(mnemonic) else None
        return block


class TraceReader:
    def __init__(self) -> None:
        self.traces: list[Trace] = []

    def __call__(self, image: Image, log: Iterable[bytes]) -> None:
        """A block is listed when it is translated, and named by a line each time that it runs."""
        decoder, known = _Decoder(image), dict[bytes, Block]()
        running: list[Block] | None = None
        start, length, end = 0, 0, None
        for line in log:
            if line.startswith(b"Trace"):
                if length:
                    known[line], start, length = decoder.block(start, length), 0, 0
                if not (block := known.get(line)):
                    continue  # the last line may be cut
                if running is not None and block.start == end:
                    self.traces.append(Trace(running))
                    running = None
                if running is not None:
                    running.append(block)
                elif block.function == "harness_jump" and block.returns_to:
                    running, end = [], block.returns_to
            elif found := LISTED.match(line):
                start = start or int(found[1] or "0", 16)
                length += len((found[2] or found[3] or b"").replace(b" ", b"")) // 2


def logged(rig: Rig, folder: Folder, kind: str, job: Job) -> tuple[list[Round], list[Trace]]:
    """The rounds of that program, and a trace for each of their calls."""
    reader = TraceReader()
    traced = replace(rig, platform=rig.platform.traced(reader), timeout=SLOWDOWN * rig.timeout)
    rounds = list(traced.rounds(folder, kind, job))
    if len(reader.traces) != (count := sum(len(done.calls) for done in rounds)):
        raise Failure(f"QEMU logged {len(reader.traces)} of {count} calls")
    return rounds, reader.traces


def traces(rig: Rig, folder: Folder, job: Job) -> list[tuple[str, Trace]]:
    """Of the speed program: each operation that gives a sample, in order."""
    rounds, found = logged(rig, folder, "speed", job)
    calls = (call for done in rounds for call in done.calls)
    return [pair for pair in zip(calls, found, strict=True) if " " not in pair[0]]
