"""The core as the microcode sees it: its numbers, its operations and its byte memory."""

from dataclasses import dataclass
from enum import IntEnum

from asmgen.sike.parameters import SETS

SIKE = SETS["p751"]
THREES = 3**20
RADIX, DIGITS, DIGIT_BITS = THREES << 31, 12, 63  # 3 p = RADIX^12 - 3
ELEMENTS = 512
MULTIPLIER_STAGES, ADDER_STAGES = 16, 2
CHUNK_BYTES, RATE = 7, 136


# The sequencer repeats those from WAIT on, and those from ABSORB on each take a byte of memory.
class Op(IntEnum):
    HALT = 0  # waits for a command
    JUMP = 1
    CALL = 2  # a routine, so many times over; routines call nothing
    RETURN = 3
    MULTIPLY = 4
    ADD = 5
    SUBTRACT = 6
    CHOOSE = 7  # the second source if the points are to change places, and else the first
    LOAD = 8  # Keccak's first seven bytes, as an element
    DIGIT_OF = 9  # gives the converter a digit of an element
    WAIT = 10
    SEEK = 11  # in the byte memory
    POSITION = 12  # in Keccak's state and in the modulus; it also ends a trial subtraction
    CLEAR = 13  # Keccak's state
    PERMUTE = 14  # one round
    PAD = 15  # absorbs the operand
    NEXT_BIT = 16  # of the key
    ABSORB = 17
    ABSORB_IF = 18  # if the operand says rightly whether a comparison has found a difference
    SQUEEZE = 19
    COMPARE = 20  # with Keccak's state
    MASK = 21  # keeps the operand's bits of the byte
    KEY = 22  # takes those bits as the next of the key
    SCALE = 23  # multiplies by the radix, and adds the converter's digit
    TRY = 24  # finds whether the modulus can be subtracted
    REDUCE = 25  # subtracts it if it can


def latency(op: Op) -> int:
    """From its issue to that of a use of its result: a read, the stages, and a write."""
    return 2 + (MULTIPLIER_STAGES if op == Op.MULTIPLY else ADDER_STAGES)


def field_word(op: Op, target: int, a: int = 0, b: int = 0) -> int:
    assert max(target, a, b) < ELEMENTS
    return op << 27 | target << 18 | a << 9 | b


def word(op: Op, operand: int = 0, times: int = 1) -> int:
    assert 0 < times < 1 << 11 and 0 <= operand < 1 << 16
    return op << 27 | times << 16 | operand


def digits(number: int) -> int:
    """As the RAM holds it."""
    return sum(number // RADIX**k % RADIX << DIGIT_BITS * k for k in range(DIGITS))


@dataclass(frozen=True)
class Area:
    address: int
    size: int


# A number takes one byte more while it is converted, so a byte is left free after each key.
KEY_BYTES = 6 * SIKE.fp_bytes
PORT = {
    "public_key": Area(0x000, KEY_BYTES),
    "fallback": Area(0x240, 32),
    "scalar": Area(0x260, 48),
    "head": Area(0x2A0, KEY_BYTES),
    "tail": Area(0x4E0, 32),
    "message": Area(0x500, 32),
    "secret": Area(0x520, 32),
}
EPHEMERAL, WORK = Area(0x540, 47), Area(0x580, KEY_BYTES)
CONTROL = 0x800
COMMANDS = ("keypair", "encaps", "decaps")  # numbered from 1
