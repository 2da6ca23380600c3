"""SHA-256's compression for the AVR.

The stack holds the eight working words and then the 64 of the schedule. A round's new first word
replaces the schedule's word that it has used, so the state slides up and is never moved."""

import functools

from asmgen.avr import text
from asmgen.avr.allocate import Allocation
from asmgen.avr.block import ZERO, Block, Byte, bytes_at
from asmgen.avr.rows import Number, Sum
from asmgen.symmetric import sha2

FRAME = 4 * (8 + 64)
FREE = range(3, 25)  # r25 counts, and X keeps the chain's address
CONSTANT = 3  # the first of four registers, which a round loads from flash


def _rotated(block: Block, x: Number, right: int) -> list[Byte]:
    """Whole bytes cost nothing, so it goes the shorter way to the nearest."""
    whole = (right + 4) // 8
    x = [x[(k + whole) % 4] for k in range(4)]
    for _ in range(8 * whole - right):
        doubled = Sum(block, x, x)
        x = list(doubled)
        x[0] = block.add(x[0], ZERO, doubled.carry)
    for _ in range(right - 8 * whole):
        block.op("lsr", x[0])
        x = [block.op("ror", byte, carry=block.carry) for byte in reversed(x)][::-1]
    return x


def _bytewise(block: Block, mnemonic: str, x: Number, y: Number) -> list[Byte]:
    return [a if b is ZERO else block.op(mnemonic, a, b) for a, b in zip(x, y, strict=True)]


def _sigma(block: Block, x: Number, *steps: tuple[int, int], shift: int = 0) -> list[Byte]:
    """Each step gives a rotation, and the one that it is made from. One may stand for a shift."""
    made = {0: list(x)}
    for rotation, start in steps:
        made[rotation] = _rotated(block, made[start], (rotation - start) % 32)
    if shift:
        kept = 0xFFFFFFFF >> shift
        made[shift] = [
            byte if mask == 255 else block.op("andi", byte, mask) if mask else ZERO
            for byte, mask in zip(made[shift], kept.to_bytes(4, "little"), strict=True)
        ]
    terms = [made[rotation] for rotation, _ in steps]
    return functools.reduce(functools.partial(_bytewise, block, "eor"), terms)


def _sum(block: Block, x: Number, y: Number) -> list[Byte]:
    return list(Sum(block, x, y))


def _schedule() -> list[str]:
    """Y points at the word sixteen back, and Z at the one eight back."""
    block = Block()
    total = _sigma(block, bytes_at("Y", 4, 4), (7, 0), (18, 0), (3, 18), shift=3)
    total = _sum(block, _sum(block, total, bytes_at("Y", 4)), bytes_at("Z", 4, 4))
    other = _sigma(block, bytes_at("Z", 4, 24), (17, 0), (10, 17), (19, 10), shift=10)
    block.store_all("Z", _sum(block, total, other), 32)
    return [*Allocation(block, registers=FREE).lines, "adiw r28, 4", "adiw r30, 4"]


def _round() -> list[str]:
    block = Block()
    h, g, f, e, d, c, b, a, word = (bytes_at("Y", 4, 4 * k) for k in range(9))

    def choice(selector: Number, x: Number, y: Number) -> list[Byte]:
        return [
            block.op("eor", block.op("and", block.op("eor", p, q), s), q)
            for s, p, q in zip(selector, x, y, strict=True)
        ]

    total = _sum(block, word, [Byte(register=CONSTANT + k) for k in range(4)])
    total = _sum(block, _sum(block, total, h), choice(e, f, g))
    total = _sum(block, total, _sigma(block, e, (6, 0), (25, 0), (11, 25)))
    block.store_all("Y", _sum(block, d, total), 16)
    total = _sum(block, total, choice(_bytewise(block, "eor", b, c), a, c))
    total = _sum(block, total, _sigma(block, a, (2, 0), (22, 0), (13, 22)))
    block.store_all("Y", total, 32)
    constant = [f"ELPM r{CONSTANT + k}, Z+" for k in range(4)]
    return [*constant, *Allocation(block, registers=FREE[4:]).lines, "adiw r28, 4"]


def _move_stack_to_y() -> list[str]:
    return ["in r0, 0x3f", "cli", "out 0x3e, r29", "out 0x3f, r0", "out 0x3d, r28"]


def assembly() -> str:
    constants = b"".join(sha2.fraction(p, 3, 32).to_bytes(4, "little") for p in sha2.PRIMES[:64])
    swapped = [line for k in range(4) for line in ("ld r0, Z+", f"std Y+{3 - k}, r0")]
    # The chain's bytes are big-endian and its first word lies last, so both orders are reversed.
    lines = [
        *("in r28, 0x3d", "in r29, 0x3e", *text.advance(28, -FRAME), *_move_stack_to_y()),
        *("adiw r28, 1", "movw r26, r24", "adiw r26, 32", "ldi r25, 32"),
        *text.repeat(["ld r0, -X", "st Y+, r0"], 25),
        *("movw r30, r22", "ldi r25, 16"),
        *text.repeat([*swapped, "adiw r28, 4"], 25),
        *("movw r30, r28", "sbiw r30, 32", *text.advance(28, -64), "ldi r25, 48"),
        *text.repeat(_schedule(), 25),
        *(*text.advance(28, -4 * (48 + 8)), *text.at_table("sha256_round_constants")),
        *("ldi r25, 64", *text.repeat(_round(), 25), "adiw r26, 32", "ldi r25, 8"),
        *text.repeat(
            ["clc", *("ld r0, -X", "ld r1, Y+", "adc r0, r1", "st X, r0") * 4],
            25,
        ),
        *("sbiw r28, 1", *_move_stack_to_y()),
    ]
    about = "void sha256_compress(uint8_t chain[32], const uint8_t block[64])"
    return text.assembly_file(
        "asmgen/symmetric",
        "SHA-256 (FIPS 180-4). No branch or address depends on the data.",
        text.flash_table("sha256_round_constants", "Little-endian.", constants),
        text.function("sha256_compress", about, lines),
    )
