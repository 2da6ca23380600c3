"""Seeded random blocks, each with the outcome that its author expects.

The outcome is worked out call by call while the block is written, so it does not depend on where
the block puts its stores or when it fetches its reads.
"""

import copy
import random

from asmgen_support import DATA, STACK, machine, word

from asmgen.m4 import Block, Place, Shifted
from asmgen.m4.instructions import INSTRUCTIONS, MASK, REGISTER, Unit, shifted

PINNED = {"r10": DATA + 512, "r11": DATA + 768}
FRAME, WINDOW = 16, 24  # bytes; they are few, so that accesses often overlap
OWN_FPU = ("s0", "s1")
PLAIN = [
    row
    for row in INSTRUCTIONS.values()
    if row.unit == Unit.ALU
    and row.results
    and not row.reads
    and not row.writes
    and all(form.register for form in row.operands)
]
TIED = [row for row in PLAIN if row.tied]


class RandomBlock:
    def __init__(self, seed, steps=60):
        self.rng = rng = random.Random(seed)
        self.block = block = Block()
        pinned = dict(PINNED)
        if rng.randrange(2):
            block.may_alias(*pinned)
            pinned["r11"] = pinned["r10"]
        self.start = machine(rng, r0=DATA, r1=DATA + rng.choice([0, 256]), **pinned)
        self.start.write(STACK, rng.randbytes(FRAME))
        self.expected = copy.deepcopy(self.start)
        self.words = {block.argument(f"r{k}"): self.start.registers[f"r{k}"] for k in range(4)}
        self.pointers, self.values = block.arguments[:2], block.arguments[2:]
        self.carries, self.ge = {}, (block.ge_on_entry, self.start.ge)
        actions = [self.compute] * 3 + [self.chain, self.lanes, self.constant, self.pointer]
        actions += [self.load, self.store, self.load, self.store, self.read, self.write]
        for _ in range(steps):
            rng.choice(actions)()
        for k, value in enumerate(self.values[2::2]):  # so that many live long
            self.put(self.pointers[0], 32 + 4 * k, 4, self.words[value])
            block.store(self.pointers[0], 32 + 4 * k, value)
        block.results = {f"r{k}": self.value() for k in rng.sample(range(4), rng.randrange(4))}
        self.expected.registers |= {r: self.words[value] for r, value in block.results.items()}

    def outcome(self, state):
        kept = [*self.block.results, *PINNED, *OWN_FPU, "sp"]
        return [state.registers[r] for r in kept], state.read(DATA, 1024), state.read(STACK, FRAME)

    def value(self):
        return self.rng.choice(self.values[-self.rng.choice([2, 6, 1000]) :])

    def note(self, values, words):
        self.values += values
        self.words |= {value: x & MASK for value, x in zip(values, words, strict=True)}

    def constant(self):
        x = word(self.rng)
        self.note([self.block.constant(x)], [x])

    def operand(self, form):
        value = self.value()
        if form.shifts and self.rng.randrange(2):
            kind, amounts = self.rng.choice(list(form.shifts.items()))
            by = self.rng.choice(amounts[1:])
            return Shifted(value, f"{kind} #{by}"), shifted(kind, self.words[value], by)[0]
        if form is REGISTER and not self.rng.randrange(8):
            return (x := word(self.rng)), x
        return value, self.words[value]

    def compute(self):
        row = self.rng.choice(self.rng.choice([PLAIN, TIED]))
        operands, words = zip(*map(self.operand, row.operands), strict=True)
        if row.results == 2:
            self.note(self.block.long(row.mnemonic, *operands), row.meaning(*words))
        else:
            self.note([self.block.op(row.mnemonic, *operands)], [row.meaning(*words)])

    def chain(self):
        """Goes on from any earlier carry, so that chains interleave."""
        x, y, kind = self.value(), self.value(), self.rng.randrange(3)
        carry = self.rng.choice([None, *list(self.carries)[-3:]])
        if kind == 0 and carry:
            self.note([self.block.borrow_mask(carry)], [self.carries[carry] - 1])
            return
        if kind == 1:
            result, out = self.block.add(x, y, carry)
            total = self.words[x] + self.words[y] + self.carries.get(carry, 0)
        else:
            result, out = self.block.subtract(x, y, carry)
            total = self.words[x] - self.words[y] + MASK + self.carries.get(carry, 1)
        self.note([result], [total])
        self.carries[out] = total >> 32

    def lanes(self):
        x, y = self.value(), self.value()
        words = self.words[x], self.words[y]
        if self.rng.randrange(2):
            ge, bits = self.ge
            self.note([self.block.select(ge, x, y)], [INSTRUCTIONS["sel"].meaning(*words, bits)])
        else:
            name = self.rng.choice(["uadd8", "ssub16", "usub16"])
            result, ge = self.block.with_ge(name, x, y)
            total, bits = INSTRUCTIONS[name].meaning(*words)
            self.note([result], [total])
            self.ge = ge, bits

    def pointer(self):
        """One that is computed, or one that waits in the FPU."""
        source = self.rng.choice(self.pointers[:2])
        if self.rng.randrange(2):
            pointer, address = self.block.op("add", source, 4), self.words[source] + 4
        else:
            self.block.write(Place("s1"), source)
            pointer, address = self.block.read(Place("s1")), self.words[source]
            self.expected.registers["s1"] = address
        self.pointers.append(pointer)
        self.words[pointer] = address

    def address(self, pointer, offset):
        return (self.words | self.start.registers)[pointer] + offset

    def get(self, pointer, offset, width):
        return int.from_bytes(self.expected.read(self.address(pointer, offset), width), "little")

    def put(self, pointer, offset, width, number):
        self.expected.write(self.address(pointer, offset), number.to_bytes(8, "little")[:width])

    def access(self, mnemonics):
        row = INSTRUCTIONS[self.rng.choice(mnemonics)]
        pointer = self.rng.choice(self.rng.choice([self.pointers, list(PINNED)]))
        offset = self.rng.randrange(0, WINDOW - row.width, 4 if row.width == 8 else 1)
        indexed = row.width < 8 and not self.rng.randrange(6)
        return row, pointer, offset, self.block.constant(offset) if indexed else offset

    def load(self):
        row, pointer, offset, given = self.access(["ldr", "ldrh", "ldrsh", "ldrb", "ldrsb", "ldrd"])
        loaded = row.meaning(self.get(pointer, offset, row.width))
        if row.width == 8:
            self.note(self.block.load_pair(pointer, offset), loaded)
        else:
            self.note([self.block.load(pointer, given, row.mnemonic)], [loaded])

    def store(self):
        row, pointer, offset, given = self.access(["str", "strh", "strb", "strd"])
        low, high = self.value(), self.value()
        self.put(pointer, offset, row.width, self.words[low] | self.words[high] << 32)
        if row.width == 8:
            self.block.store_pair(pointer, offset, low, high)
        else:
            self.block.store(pointer, given, low, row.mnemonic)

    def place(self):
        register = self.rng.choice(["s0", "sp", *PINNED])
        return Place(register, None if register == "s0" else self.rng.randrange(0, FRAME - 3, 2))

    def read(self):
        place = self.place()
        x = (
            self.expected.registers["s0"]
            if place.in_fpu
            else self.get(place.register, place.offset, 4)
        )
        self.note([self.block.read(place)], [x])

    def write(self):
        place, value = self.place(), self.value()
        self.block.write(place, value)
        if place.in_fpu:
            self.expected.registers["s0"] = self.words[value]
        else:
            self.put(place.register, place.offset, 4, self.words[value])
