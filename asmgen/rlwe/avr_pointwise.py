"""What the AVR does to each coefficient: products, packing and the distance from a multiple of q.

A coefficient is any unsigned 16 bits. Sums stay below 5 q, which fits for both moduli."""

from collections.abc import Sequence

from asmgen.avr import products, text
from asmgen.avr.allocate import Allocation
from asmgen.avr.block import ZERO, Block, Byte, bytes_at, in_registers
from asmgen.avr.rows import Number, Sum, each
from asmgen.rlwe.avr_ntt import twiddle_bytes
from asmgen.rlwe.parameters import Ring

COUNTER = 25
HIGH_OF_Q, RECIPROCAL, *TWIDDLE = in_registers(3, 6)
FREE = range(9, COUNTER)


class _Arithmetic(Block):
    def __init__(self, ring: Ring) -> None:
        super().__init__()
        self.ring = ring

    def plus(self, x: Number, y: Number, minus: bool = False) -> list[Byte]:
        return list(Sum(self, x, y, minus=minus))

    def plus_constant(self, x: Number, constant: int) -> list[Byte]:
        """The carry is left set if x is less than minus the constant."""
        low = self.op("subi", x[0], -constant)
        return [low, self.op("sbci", x[1], -constant >> 8, carry=self.carry)]

    def reduced(self, x: Number) -> list[Byte]:
        """Below 1.6 q."""
        _, quotient = self.multiply(x[1], RECIPROCAL)
        low, high = self.plus(x, [quotient], minus=True)
        return [low, self.subtract(high, self.multiply(quotient, HIGH_OF_Q)[0])]

    def canonical(self, x: Number) -> list[Byte]:
        less = self.plus_constant(self.reduced(x), -self.ring.q)
        borrow = self.carry
        high = self.op("and", self.mask(borrow), HIGH_OF_Q)
        return list(Sum(self, less, [ZERO, high], borrow))  # the borrow is q's low byte

    def times_twiddle(self, x: Number) -> list[Byte]:
        """From -q to 2 q, as in avr_ntt.py."""
        high = list(self.multiply(x[0], TWIDDLE[1]))
        high = self.plus(high, self.multiply(x[1], TWIDDLE[3]))
        low, carried = self.multiply(x[0], TWIDDLE[0])
        total = [low, *self.plus(high, [carried])]
        low, *high = self.plus(total, self.multiply(x[1], TWIDDLE[2]))
        return self.plus(high, self.multiply(low, HIGH_OF_Q), minus=True)

    def shifted(self, x: Number, bits: int) -> list[Byte]:
        """To the left, by fewer than eight, with a byte more."""
        if not bits:
            return [*x, ZERO]
        result = [ZERO]
        for byte in x:
            low, high = self.multiply(byte, self.constant(1 << bits))
            result[-1:] = self.either(result[-1], low), high
        return result

    def either(self, x: Byte, y: Byte) -> Byte:
        return y if x is ZERO else self.op("or", x, y)

    def unpacked(self, base: str, k: int) -> list[Byte]:
        bits, (at, shift) = self.ring.bits, divmod(k * self.ring.bits, 8)
        held = bytes_at(base, (shift + bits + 7) // 8, at)
        low, high = self.shifted(held, 8 - shift)[1:3] if shift else held
        is_exact = shift + bits == 8 * len(held)
        return [low, high if is_exact else self.op("andi", high, (1 << bits - 8) - 1)]


def group(ring: Ring) -> int:
    """The fewest coefficients that fill whole bytes."""
    return 8 if ring.bits % 2 else 4


def _function(
    ring: Ring,
    declaration: str,
    start: Sequence[str],
    body: Sequence[str],
    each_turn: int,
    twiddle: int = 0,
) -> str:
    constants = [ring.q >> 8, 0x10000 // ring.q, *(twiddle_bytes(ring, twiddle) if twiddle else ())]
    setup = [
        line for k, c in enumerate(constants, 3) for line in (f"ldi r24, {c}", f"mov r{k}, r24")
    ]
    loop = [f"ldi r{COUNTER}, {ring.n // each_turn % 256}", *text.repeat(body, COUNTER)]
    return text.function(
        declaration.split("(")[0].split()[-1], declaration, [*start, *setup, *loop]
    )


def _lines(block: Block) -> list[str]:
    return Allocation(block, registers=FREE).lines


def _loaded(pointer: str, first: int = FREE[0]) -> tuple[list[Byte], list[str]]:
    return in_registers(first, 2), [f"ld r{first + k}, {pointer}" for k in (0, 1)]


def with_a(ring: Ring, minus: bool) -> str:
    body, at_once = [], ring.n // 256  # so that a byte counts the turns
    for k in range(at_once):
        code, (y, load_y) = _Arithmetic(ring), _loaded("X+")
        total = code.plus(code.reduced(bytes_at("Y", 2, 2 * k)), code.times_twiddle(y), minus)
        code.store_all("Y", code.plus_constant(total, (1 + minus) * ring.q), 2 * k)
        load_a = [f"ELPM r{byte.register}, Z+" for byte in TWIDDLE]
        body += [*load_a, *load_y, *Allocation(code, registers=FREE[2:]).lines]
    name = "subtract" if minus else "add"
    start = ["movw r28, r24", "movw r26, r22", *text.at_table("rlwe_a")]
    declaration = f"void rlwe_{name}_a_times(rlwe_poly *z, const rlwe_poly *y)"
    return _function(ring, declaration, start, [*body, f"adiw r28, {2 * at_once}"], at_once)


def a_table(ring: Ring) -> str:
    content = b"".join(twiddle_bytes(ring, a) for a in ring.a)
    return text.flash_table("rlwe_a", "The public polynomial, in the form of twiddles.", content)


def add_product(ring: Ring) -> str:
    """The high half of z + x y is worth 2^16, which is the twiddle."""
    x, (y, load_y) = in_registers(FREE[0], 2), _loaded("X+", FREE[2])
    code, label = _Arithmetic(ring), "rlwe_add_one_product"
    total = code.plus(products.by_columns(code, x, y), bytes_at("Y", 2))
    total = code.plus(code.reduced(total[:2]), code.times_twiddle(total[2:]))
    code.store_all("Y", code.plus_constant(total, ring.q))
    one = [*load_y, *Allocation(code, registers=FREE[4:]).lines, "adiw r28, 2", "ret"]
    body = []
    for k in range(group(ring)):
        code = _Arithmetic(ring)
        for kept, byte in zip(x, code.unpacked("Z", k), strict=True):
            code.keep(kept, byte)
        body += [*Allocation(code, registers=FREE[2:]).lines, f"call {label}"]
    body.append(f"adiw r30, {group(ring) * ring.bits // 8}")
    declaration = "void rlwe_add_product(rlwe_poly *z, const uint8_t *x, const rlwe_poly *y)"
    start = ["movw r28, r24", "movw r30, r22", "movw r26, r20"]
    function = _function(ring, declaration, start, body, group(ring), 1 << 16)
    return f"{function}\n{text.routine(label, 'Y += r10:r9 X, and both pointers move on.', one)}"


def unpack(ring: Ring) -> str:
    code = _Arithmetic(ring)
    for k in range(group(ring)):
        code.store_all("X+", code.unpacked("Z", k))
    body = [*_lines(code), f"adiw r30, {group(ring) * ring.bits // 8}"]
    declaration = "void rlwe_unpack(rlwe_poly *out, const uint8_t *packed)"
    return _function(ring, declaration, ["movw r26, r24", "movw r30, r22"], body, group(ring))


def pack(ring: Ring) -> str:
    code, partial = _Arithmetic(ring), ZERO
    for k in range(group(ring)):
        shift = k * ring.bits % 8
        lowest, *rest = code.shifted(code.canonical(bytes_at("Z", 2, 2 * k)), shift)
        parts, whole = [code.either(partial, lowest), *rest], (shift + ring.bits) // 8
        code.store_all("X+", parts[:whole])
        partial = parts[whole]
    body = [*_lines(code), f"adiw r30, {2 * group(ring)}"]
    declaration = "void rlwe_pack(uint8_t *out, const rlwe_poly *x)"
    return _function(ring, declaration, ["movw r26, r24", "movw r30, r22"], body, group(ring))


def distances(ring: Ring) -> str:
    code, q, at_once = _Arithmetic(ring), ring.q, ring.n // 256
    for k in range(0, 2 * at_once, 2):
        shifted = code.plus_constant(code.times_twiddle(bytes_at("Z", 2, k)), q + q // 2)
        centred = code.plus_constant(code.canonical(shifted), -(q // 2))
        sign = code.mask(code.carry)
        code.store_all("Z", code.plus(each(code, "eor", centred, sign), [sign] * 2, minus=True), k)
    body = [*_lines(code), f"adiw r30, {2 * at_once}"]
    declaration = "void rlwe_distances(rlwe_poly *x)"
    return _function(ring, declaration, ["movw r30, r24"], body, at_once, pow(ring.n, -1, q))
