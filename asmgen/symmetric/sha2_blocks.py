"""SHA-256's and SHA-512's compression functions.

The frame holds the 16 words of the schedule. Sixteen rounds bring every name home, so they are a
loop's body. Each round also makes the schedule's word for 16 rounds later, but for the last 16.
"""

import functools
from collections.abc import Sequence

from asmgen.m4 import (
    REGISTERS,
    Block,
    Code,
    Function,
    Place,
    Shifted,
    Value,
    compile_block,
    rotated,
)
from asmgen.symmetric.sha2 import PRIMES, fraction
from asmgen.text import assembly_file, word_table, words

Word = Sequence[Value]  # one register, or the low and the high one
BIG_SIGMAS = {32: ((2, 13, 22), (6, 11, 25)), 64: ((28, 34, 39), (14, 18, 41))}
SMALL_SIGMAS = {32: ((7, 18, 3), (17, 19, 10)), 64: ((1, 8, 7), (19, 61, 6))}  # the last shifts
ROUNDS = {32: 64, 64: 80}
SCHEDULE, STATE = 0, 16  # in the frame, in words
CHAIN, CONSTANTS = range(2)  # the two pointers after those


def pointer(bits: int, which: int) -> Place:
    return Place("sp", (STATE + 8) * bits // 8 + 4 * which)


class _Words(Block):
    def __init__(self, bits: int) -> None:
        super().__init__()
        self.bits, self.halves = bits, range(bits // 32)

    def _places(self, index: int) -> list[Place]:
        return [Place("sp", index * self.bits // 8 + 4 * half) for half in self.halves]

    def get(self, index: int) -> Word:
        return [self.read(place) for place in self._places(index)]

    def put(self, index: int, word: Word) -> None:
        for place, half in zip(self._places(index), word, strict=True):
            self.write(place, half)

    def big_endian(self, base: Value, index: int) -> Word:
        at = index * self.bits // 8
        return [self.op("rev", x) for x in [self.load(base, at + 4 * h) for h in self.halves]][::-1]

    def each(self, mnemonic: str, a: Word, b: Word) -> Word:
        return [self.op(mnemonic, x, y) for x, y in zip(a, b, strict=True)]

    def plus(self, a: Word, b: Word) -> Word:
        if self.bits == 32:
            return self.each("add", a, b)
        low, carry = self.add(a[0], b[0])
        return [low, self.with_carry("adc", a[1], b[1], carry=carry)[0]]

    def _mixed(self, x: Word, amounts: Sequence[int], last_shifts: bool) -> Word:
        """Of 64 bits. Two shifts make each half of a rotation."""
        result = []
        for half in range(2):
            terms = []
            for by in amounts:
                own, other = x[(half + by // 32) % 2], x[(half + by // 32 + 1) % 2]
                terms.append((own, "lsr", by % 32))
                if not (last_shifts and by == amounts[-1] and half):
                    terms.append((other, "lsl", 32 - by % 32))
            total = self.op(terms[0][1], terms[0][0], terms[0][2])
            for value, kind, by in terms[1:]:
                total = self.op("eor", total, Shifted(value, f"{kind} #{by}"))
            result.append(total)
        return result

    def plus_big_sigma(self, total: Word, x: Word, which: int) -> Word:
        first, *others = amounts = BIG_SIGMAS[self.bits][which]
        if self.bits == 64:
            return self.plus(total, self._mixed(x, amounts, False))
        mixed = x[0]
        for by in others:
            mixed = self.op("eor", mixed, rotated(x[0], by - first))
        return [self.op("add", total[0], rotated(mixed, first))]

    def plus_small_sigma(self, total: Word, x: Word, which: int) -> Word:
        first, second, shift = amounts = SMALL_SIGMAS[self.bits][which]
        if self.bits == 64:
            return self.plus(total, self._mixed(x, amounts, True))
        mixed = rotated(self.op("eor", x[0], rotated(x[0], second - first)), first)
        return self.plus(total, [self.op("eor", self.op("lsr", x[0], shift), mixed)])


def _state(block: _Words) -> list[Word]:
    """SHA-256's stays in registers from one block of code to the next."""
    if block.bits == 32:
        return [[block.argument(register)] for register in REGISTERS[-8:]]
    return [block.get(STATE + k) for k in range(8)]


def _keep(block: _Words, state: Sequence[Word]) -> _Words:
    if block.bits == 32:
        block.results = {name: word[0] for name, word in zip(REGISTERS[-8:], state, strict=True)}
    else:
        for k, word in enumerate(state):
            block.put(STATE + k, word)
    return block


def _start(bits: int) -> Block:
    block = _Words(bits)
    chain, message = block.argument("r0"), block.argument("r1")
    block.write(pointer(bits, CHAIN), chain)
    block.write(pointer(bits, CONSTANTS), block.address_of(f"sha{8 * bits}_constants"))
    for k in range(16):
        block.put(SCHEDULE + k, block.big_endian(message, k))
    return _keep(block, [block.big_endian(chain, k) for k in range(8)])


def _rounds(bits: int, schedules: bool) -> Block:
    block = _Words(bits)
    a, b, c, d, e, f, g, h = _state(block)
    constants, last_pair = block.read(pointer(bits, CONSTANTS)), block.each("eor", b, c)
    for k in range(16):
        block.comment(f"round {k}")
        constant = [block.load(constants, k * bits // 8 + 4 * half) for half in block.halves]
        w = block.get(SCHEDULE + k)
        t = block.plus(block.plus(h, w), constant)
        if schedules:
            w = block.plus(w, block.get(SCHEDULE + (k + 9) % 16))
            w = block.plus_small_sigma(w, block.get(SCHEDULE + (k + 1) % 16), 0)
            block.put(
                SCHEDULE + k, block.plus_small_sigma(w, block.get(SCHEDULE + (k + 14) % 16), 1)
            )
        choice = block.each("eor", block.each("and", block.each("eor", f, g), e), g)
        t = block.plus_big_sigma(block.plus(t, choice), e, 1)
        new_e, pair = block.plus(d, t), block.each("eor", a, b)
        majority = block.each("eor", block.each("and", last_pair, pair), b)
        new_a = block.plus_big_sigma(block.plus(t, majority), a, 0)
        a, b, c, d, e, f, g, h, last_pair = new_a, a, b, c, new_e, e, f, g, pair
    if schedules:
        block.write(pointer(bits, CONSTANTS), block.op("add", constants, 2 * bits))
        return _keep(block, [a, b, c, d, e, f, g, h])
    chain = block.read(pointer(bits, CHAIN))
    for k, word in enumerate((a, b, c, d, e, f, g, h)):
        for half, x in enumerate(reversed(block.plus(word, block.big_endian(chain, k)))):
            block.store(chain, k * bits // 8 + 4 * half, block.op("rev", x))
    return block


def assembly(bits: int) -> str:
    name, floor = f"sha{8 * bits}", pointer(bits, CONSTANTS).offset or 0
    compiled = functools.partial(compile_block, floor=floor + 4)
    start, body, last = map(compiled, (_start(bits), _rounds(bits, True), _rounds(bits, False)))
    end = f"({name}_constants + {(ROUNDS[bits] - 16) * bits // 8})"
    again = [f"ldr.w r0, [sp, #{floor}]", f"movw r1, #:lower16:{end}", f"movt r1, #:upper16:{end}"]
    lines = [*start.lines, "1:", *body.lines, *again, "cmp.w r0, r1", "bne.w 1b", *last.lines]
    contract = f"""
void {name}_compress(uint8_t chain[{bits}], const uint8_t block[{2 * bits}])
  Both are big-endian, and may be unaligned. The FPU is not used.
"""
    frame = max(code.frame for code in (start, body, last))
    constants = [w for p in PRIMES[: ROUNDS[bits]] for w in words(fraction(p, 3, bits), bits // 32)]
    table = word_table(f"{name}_constants", constants, "The cube roots of the primes")
    function = Function(f"{name}_compress", contract, Code(lines, frame, 0))
    return assembly_file("asmgen/symmetric", f"SHA-{8 * bits} (FIPS 180-4).", table, function)
