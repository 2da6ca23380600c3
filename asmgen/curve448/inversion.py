"""The kernel of curve448_invert_steps.c."""

from asmgen.curve448.products import HALF, WORDS
from asmgen.m4 import Block, Function, Shifted, Value, kernel

LIMBS = 17
ABOUT = "The matrix products of inversion by division steps. The code is straight."

CONTRACT = f"""
void curve448_transform(int32_t pair[{LIMBS}][2], const int32_t matrix[4])
  (x, y) = (u x + v y, q x + r y) / 2^32 mod p, which is exact where the division is
  x and y are interleaved signed limbs of 32 bits; |u| + |v| and |q| + |r| are at most 2^30
"""


def function() -> Function:
    """A sum with lowest limb m gains m p = m W^2 - m W - m, which clears that limb."""
    block = Block()
    pair, matrix = block.argument("r0"), block.argument("r1")
    rows = [[block.load(matrix, 8 * row + 4 * k) for k in range(2)] for row in range(2)]
    carries: dict[int, Value] = {}
    lowest: dict[int, Value] = {}
    for k in range(LIMBS):
        x, y = (block.load(pair, 8 * k + 4 * which) for which in range(2))
        for row, (u, v) in enumerate(rows):
            sum_in = (carries[row], block.shift("asr", carries[row], 31)) if k else ()
            low, high = block.long("smlal" if k else "smull", *sum_in, u, x)
            low, high = block.long("smlal", low, high, v, y)
            if k in (HALF, WORDS):
                sign = block.constant(1 if k == WORDS else -1)
                low, high = block.long("smlal", low, high, lowest[row], sign)
            carries[row] = block.alu("add", high, Shifted(low, "lsr #31"))  # low counts as signed
            if k:
                block.store(pair, 8 * (k - 1) + 4 * row, low)
            else:
                lowest[row] = low
    for row, carry in carries.items():
        block.store(pair, 8 * (LIMBS - 1) + 4 * row, carry)
    return kernel("curve448_transform", CONTRACT, [block])
