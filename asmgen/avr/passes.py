"""Loops through long numbers, for the levels of Karatsuba's method that are too long to unroll.

Each takes its length in r24, counted in blocks, and leaves its pointers behind what they passed."""

from asmgen.avr import text

BLOCK = 16
HELD = range(3, 3 + BLOCK)
COUNT, CARRY, MASK = 24, 25, 23  # registers


def _chain(*lines: str) -> list[str]:
    """A block's bytes gain what those lines bring into r0, and the carry is counted."""
    steps = [(*lines, f"{'add' if r == HELD[0] else 'adc'} r{r}, r0") for r in HELD]
    return [*(line for step in steps for line in step), f"adc r{CARRY}, r2"]


FROM_Z, FROM_X, FROM_X_MASKED = ("ld r0, Z+",), ("ld r0, X+",), ("ld r0, X+", f"eor r0, r{MASK}")


def accumulate(*terms: tuple[str, ...]) -> list[str]:
    """Y gains those terms and r25, which is a small number and becomes the carry."""
    body = [
        *(f"ldd r{r}, Y+{k}" for k, r in enumerate(HELD)),
        f"add r{HELD[0]}, r{CARRY}",
        *(f"adc r{r}, r2" for r in HELD[1:]),
        *(f"mov r{CARRY}, r2", f"adc r{CARRY}, r2"),
        *(line for term in terms for line in _chain(*term)),
        *(f"st Y+, r{r}" for r in HELD),
    ]
    return [*text.repeat(body, COUNT), "ret"]


def _carried(*step: str) -> list[str]:
    return text.repeat([*step] * BLOCK, COUNT)


def add(also_to_z: bool = False) -> list[str]:
    """Y += Z, and the sum may replace Z too. r25 becomes the carry, as a mask."""
    other = ("ld r1, Z", "adc r0, r1", "st Z+, r0") if also_to_z else ("ld r1, Z+", "adc r0, r1")
    return ["clc", *_carried("ld r0, Y", *other, "st Y+, r0"), f"sbc r{CARRY}, r{CARRY}", "ret"]


def subtract_masked() -> list[str]:
    """Y -= Z & r25."""
    step = "ld r0, Y", "ld r1, Z+", f"and r1, r{CARRY}", "sbc r0, r1", "st Y+, r0"
    return ["clc", *_carried(*step), "ret"]


def ripple() -> list[str]:
    """Y += r25, which is signed."""
    sign = [f"mov r{MASK}, r{CARRY}", f"lsl r{MASK}", f"sbc r{MASK}, r{MASK}", "clc"]
    rest = ["ld r0, Y", f"adc r0, r{MASK}", "st Y+, r0"] * (BLOCK - 1)
    first = ["ld r0, Y", f"adc r0, r{CARRY}", "st Y+, r0", f"mov r{CARRY}, r{MASK}"]
    return [*sign, *text.repeat([*first, *rest], COUNT), "ret"]


def distance() -> list[str]:
    """X = |Y - Z|, and r25 is a mask that is set if Y < Z."""
    return [
        *("movw r4, r26", f"mov r3, r{COUNT}", "clc"),
        *_carried("ld r0, Y+", "ld r1, Z+", "sbc r0, r1", "st X+, r0"),
        *(f"sbc r{CARRY}, r{CARRY}", "movw r26, r4", f"mov r{COUNT}, r3"),
        *_carried("ld r0, X", f"eor r0, r{CARRY}", "adc r0, r2", "st X+, r0"),
        "ret",
    ]
