"""SHA-256's and SHA-512's compression functions, each in two sizes."""

import functools
from collections.abc import Iterator, Sequence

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
from asmgen.symmetric import sizes
from asmgen.symmetric.sha2 import PRIMES, fraction
from asmgen.text import assembly_file, word_table, words

Word = Sequence[Value]  # one register, or the low and the high one
BIG_SIGMAS = {32: ((2, 13, 22), (6, 11, 25)), 64: ((28, 34, 39), (14, 18, 41))}
SMALL_SIGMAS = {32: ((7, 18, 3), (17, 19, 10)), 64: ((1, 8, 7), (19, 61, 6))}  # the last shifts
ROUNDS = {32: 64, 64: 80}
ROUNDS_A_TURN = {32: 4, 64: 2}  # of the small code's loops
WORDS_A_TURN = {32: 4, 64: 1}

CHAIN, CONSTANTS = Place("sp", 0), Place("sp", 4)  # two pointers
STATE = 8  # SHA-512's. SHA-256's stays in registers from one block of code to the next.
SCHEDULE = {32: STATE, 64: STATE + 64}
KEPT = ("r8", "r9", "r10", "r11", "r4", "r5", "r6", "r7")


class _Words(Block):
    """The schedule is in the frame, or where `window` points if that is another register."""

    def __init__(self, bits: int, window: str = "sp") -> None:
        super().__init__()
        self.bits, self.size, self.halves = bits, bits // 8, range(bits // 32)
        self.window = window, SCHEDULE[bits] if window == "sp" else 0

    def get(self, base: str, start: int, index: int) -> Word:
        return [self.read(Place(base, start + index * self.size + 4 * h)) for h in self.halves]

    def put(self, base: str, start: int, index: int, word: Word) -> None:
        for h, half in enumerate(word):
            self.write(Place(base, start + index * self.size + 4 * h), half)

    def big_endian(self, base: Value | str, index: int) -> Word:
        at = index * self.size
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

    def state(self) -> list[Word]:
        if self.bits == 32:
            return [[self.argument(register)] for register in KEPT]
        return [self.get("sp", STATE, k) for k in range(8)]

    def keep(self, state: Sequence[Word]) -> "_Words":
        if self.bits == 32:
            self.results = {name: word[0] for name, word in zip(KEPT, state, strict=True)}
        else:
            for k, word in enumerate(state):
                self.put("sp", STATE, k, word)
        return self

    def take_chain(self, chain: Value) -> "_Words":
        self.write(CHAIN, chain)
        return self.keep([self.big_endian(chain, k) for k in range(8)])

    def add_to_chain(self, state: Sequence[Word]) -> "_Words":
        chain = self.read(CHAIN)
        for k, word in enumerate(state):
            for half, x in enumerate(reversed(self.plus(word, self.big_endian(chain, k)))):
                self.store(chain, k * self.size + 4 * half, self.op("rev", x))
        return self

    def later_word(self, w0: Word, w1: Word, w9: Word, w14: Word) -> Word:
        """The schedule's word for 16 rounds after that of w0."""
        return self.plus_small_sigma(self.plus_small_sigma(self.plus(w0, w9), w1, 0), w14, 1)

    def rounds(self, count: int, constants: Value | str, schedules: bool = False) -> list[Word]:
        """Gives the new state. If it `schedules`, each of 16 rounds also replaces its word."""
        self.points_to_flash(constants)
        a, b, c, d, e, f, g, h = self.state()
        last_pair = self.each("eor", b, c)
        for k in range(count):
            self.comment(f"round {k}")
            constant = [self.load(constants, k * self.size + 4 * half) for half in self.halves]
            t = self.plus(self.plus(h, w := self.get(*self.window, k)), constant)
            if schedules:
                others = (self.get(*self.window, (k + ahead) % 16) for ahead in (1, 9, 14))
                self.put(*self.window, k, self.later_word(w, *others))
            choice = self.each("eor", self.each("and", self.each("eor", f, g), e), g)
            t = self.plus_big_sigma(self.plus(t, choice), e, 1)
            new_e, pair = self.plus(d, t), self.each("eor", a, b)
            majority = self.each("eor", self.each("and", last_pair, pair), b)
            new_a = self.plus_big_sigma(self.plus(t, majority), a, 0)
            a, b, c, d, e, f, g, h, last_pair = new_a, a, b, c, new_e, e, f, g, pair
        return [a, b, c, d, e, f, g, h]


def _table(bits: int) -> str:
    return f"sha{8 * bits}_constants"


def _function(bits: int, lines: Sequence[str], parts: Sequence[Code]) -> Function:
    contract = f"""
void sha{8 * bits}_compress(uint8_t chain[{bits}], const uint8_t block[{2 * bits}])
  Both are big-endian, and may be unaligned. The FPU is not used.
"""
    code = Code(lines, max(part.frame for part in parts), 0)
    return Function(f"sha{8 * bits}_compress", contract, code)


def unrolled(bits: int) -> Function:
    """Sixteen rounds bring every name home, so they are a loop's body."""
    start, body, last = blocks = [_Words(bits) for _ in range(3)]
    chain, message = start.argument("r0"), start.argument("r1")
    start.write(CONSTANTS, start.address_of(_table(bits)))
    for k in range(16):
        start.put(*start.window, k, start.big_endian(message, k))
    start.take_chain(chain)
    state = body.rounds(16, constants := body.read(CONSTANTS), schedules=True)
    body.write(CONSTANTS, body.op("add", constants, 2 * bits))
    body.keep(state)
    last.add_to_chain(last.rounds(16, last.read(CONSTANTS)))
    parts = [compile_block(block, floor=SCHEDULE[bits] + 2 * bits) for block in blocks]
    again = [f"ldr.w r0, [sp, #{CONSTANTS.offset}]", f"ldr.w r0, [r0, #{2 * bits}]"]
    again += ["cmp.w r0, #0", "bne.w 1b"]
    return _function(bits, [*parts[0].lines, "1:", *parts[1].lines, *again, *parts[2].lines], parts)


def looped(bits: int) -> Function:
    """Two loops take turns, over 16 words each: the rounds, and the schedule. That writes each new
    word over the old one and also 16 places higher, so that no index has to wrap round."""
    size, first, parts = bits // 8, SCHEDULE[bits], []

    def compiled(block: _Words, *busy: str) -> Sequence[str]:
        pool = [register for register in REGISTERS if register not in busy]
        parts.append(compile_block(block, pool, floor=first + 32 * size))
        return parts[-1].lines

    def walk(body: Sequence[str], words: int, *pointers: str) -> Iterator[str]:
        """r0 goes through the schedule, and other pointers keep step."""
        yield from (f"add.w r0, sp, #{first}", "1:", *body)
        yield from (f"add.w {pointer}, {pointer}, #{words * size}" for pointer in ("r0", *pointers))
        yield from (f"add.w r2, sp, #{first + 16 * size}", "cmp.w r0, r2", "bne.w 1b")

    start, message, rounds, schedule, end = (_Words(bits, "r0") for _ in range(5))
    kept, count = KEPT if bits == 32 else (), WORDS_A_TURN[bits]
    for k in range(count):
        message.put("r0", 0, k, message.big_endian("r1", k))
    rounds.keep(rounds.rounds(ROUNDS_A_TURN[bits], "r1"))
    w = functools.cache(functools.partial(schedule.get, "r0", 0))
    for k in range(count):
        word = schedule.later_word(w(k), w(k + 1), w(k + 9), w(k + 14))
        schedule.put("r0", 0, k + 16, word)
        schedule.put("r0", 0, k, word)

    lines = [*compiled(start.take_chain(start.argument("r0")), "r1")]
    lines += walk(compiled(message, "r0", "r1", *kept), count, "r1")
    lines += [f"movw r1, #:lower16:{_table(bits)}", f"movt r1, #:upper16:{_table(bits)}", "b.w 3f"]
    lines += ["2:", "@ the schedule", *walk(compiled(schedule, "r0", "r1", *kept), count)]
    lines += ["3:", *walk(compiled(rounds, "r0", "r1"), ROUNDS_A_TURN[bits], "r1")]
    lines += ["ldr.w r2, [r1, #0]", "cmp.w r2, #0", "bne.w 2b"]
    return _function(bits, [*lines, *compiled(end.add_to_chain(end.state()))], parts)


def assembly(bits: int) -> str:
    constants = [w for p in PRIMES[: ROUNDS[bits]] for w in words(fraction(p, 3, bits), bits // 32)]
    table = word_table(_table(bits), [*constants, 0], "The cube roots of the primes; an end mark")
    functions = sizes.either(looped(bits), unrolled(bits))
    return assembly_file("asmgen/symmetric", f"SHA-{8 * bits} (FIPS 180-4).", table, *functions)
