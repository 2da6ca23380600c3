"""AES's rounds: bitsliced for two blocks, and with a table for one.

Slice k holds bit k of all 32 bytes: a row in each of its bytes, and within that, bit 2 column +
block. ShiftRows is left out, so after i rounds row r lags by i r columns; MixColumns makes up for
that, and the round keys lag likewise. They also hold the S-box's constant.
"""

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
from asmgen.symmetric import aes, sbox
from asmgen.text import assembly_file

SLICES = REGISTERS[-8:]
OUT, KEY, LAST_KEY, FLOOR = 0, 4, 8, 12  # in the frame


def _transposed(block: Block, words: Sequence[Value]) -> list[Value]:
    """The 8 x 8 bit matrix in each byte position."""
    q = list(words)
    for distance, mask in ((1, 0x55555555), (2, 0x33333333), (4, 0x0F0F0F0F)):
        for k in (k for k in range(8) if not k & distance):
            moved = block.op("eor", q[k + distance], Shifted(q[k], f"lsr #{distance}"))
            moved = block.op("and", moved, mask)
            q[k + distance] = block.op("eor", q[k + distance], moved)
            q[k] = block.op("eor", q[k], Shifted(moved, f"lsl #{distance}"))
    return q


def _plus_rows(block: Block, total: Value, x: Value, rows: int, lag: int) -> Value:
    """total + what lies that many rows further down in x's columns."""
    if not (by := 2 * rows * lag % 8):
        return block.op("eor", total, rotated(x, 8 * rows))
    wrapping = 0x01010101 * ((1 << by) - 1)
    total = block.op("eor", total, rotated(block.op("bic", x, wrapping), 8 * rows + by))
    return block.op("eor", total, rotated(block.op("and", x, wrapping), 8 * rows + by - 8))


def _keyed(block: Block, q: Sequence[Value], key: Value, offset: int) -> list[Value]:
    keys = [block.load(key, offset + 4 * k) for k in range(4)]
    low = [block.op("eor", x, word) for x, word in zip(q, keys, strict=False)]
    keys = [block.load(key, offset + 16 + 4 * k) for k in range(4)]
    return low + [block.op("eor", x, word) for x, word in zip(q[4:], keys, strict=True)]


def _round(block: Block, slices: Sequence[Value], lag: int) -> list[Value]:
    """Row r becomes 2 (a_r + a_r+1) + a_r+1 + (a_r+2 + a_r+3)."""
    q = sbox.substitute(block, slices)
    below = top = _plus_rows(block, q[7], q[7], 1, lag)
    for k in range(8):
        pair = _plus_rows(block, q[k], q[k], 1, lag) if k < 7 else top
        total = block.op("eor", block.op("eor", q[k], pair), below)
        total = block.op("eor", total, top) if k in (1, 3, 4) else total
        q[k], below = _plus_rows(block, total, pair, 2, lag), pair
    return q


def _rounds(block: Block, q: Sequence[Value], lags: Sequence[int | None]) -> Block:
    """Each with its key; None is the last round. It leaves the next key's address in r0."""
    for number, lag in enumerate(lags):
        q = sbox.substitute(block, q) if lag is None else _round(block, q, lag)
        q = _keyed(block, q, key := block.read(Place("sp", KEY)), 32 * number)
    block.results = dict(zip(SLICES, q, strict=True)) | {"r0": block.op("add", key, 32 * len(lags))}
    block.write(Place("sp", KEY), block.results["r0"])
    return block


def _start() -> Block:
    block = Block()
    out, blocks, key, rounds = (block.argument(f"r{k}") for k in range(4))
    block.write(Place("sp", OUT), out)
    block.write(Place("sp", KEY), block.op("add", key, 32))
    block.write(Place("sp", LAST_KEY), block.op("add", key, Shifted(rounds, "lsl #5")))
    words = [block.load(blocks, 4 * (k // 2 + k % 2 * 4)) for k in range(8)]
    return _rounds(block, _keyed(block, _transposed(block, words), key, 0), [1])


def _later(*lags: int | None) -> Block:
    block = Block()
    return _rounds(block, [*map(block.argument, SLICES)], lags)


def _catching_up() -> Block:
    """From a lag of two: the odd rows move by two columns."""
    block = Block()
    for register, x in zip(SLICES, [*map(block.argument, SLICES)], strict=True):
        moved = block.op("and", block.op("eor", x, Shifted(x, "lsr #4")), 0x0F000F00)
        block.results[register] = block.op(
            "eor", block.op("eor", x, moved), Shifted(moved, "lsl #4")
        )
    return block


def _end() -> Block:
    block = Block()
    words, out = _transposed(block, [*map(block.argument, SLICES)]), block.read(Place("sp", OUT))
    for k, word in enumerate(words):
        block.store(out, 4 * (k // 2 + k % 2 * 4), word)
    return block


def bitsliced() -> Function:
    blocks = [_start(), _later(2, 3), _later(0, 1), _later(None), _catching_up(), _end()]
    codes = [compile_block(block, floor=FLOOR) for block in blocks]
    start, two_and_three, zero_and_one, last, catching_up, end = (code.lines for code in codes)

    def leave(lag: int, branch: str) -> list[str]:
        """The last key's place is then free to say what the lag will be."""
        return [f"ldr.w r1, [sp, #{LAST_KEY}]", f"mov.w r2, #{lag}", "cmp.w r0, r1", branch]

    lines = [*start, "1:", *two_and_three, *leave(0, "beq.w 2f"), *zero_and_one]
    lines += [
        *leave(2, "bne.w 1b"),
        "2:",
        f"str.w r2, [sp, #{LAST_KEY}]",
        *last,
        f"ldr.w r2, [sp, #{LAST_KEY}]",
    ]
    lines += ["cmp.w r2, #0", "beq.w 3f", *catching_up, "3:", *end]
    contract = """
void aes_encrypt_two(uint8_t out[32], const uint8_t in[32], const uint32_t *key, unsigned rounds)
  For 10, 12 or 14 rounds. No branch or address depends on the data or the key.
"""
    return Function("aes_encrypt_two", contract, Code(lines, max(c.frame for c in codes), 0))


COLUMNS, TABLE, ROUND_KEYS = REGISTERS[-4:], "r3", "r2"
FREE = [register for register in REGISTERS if register not in (TABLE, ROUND_KEYS)]


def _table_round(block: Block, state: Sequence[Value], number: int, is_last: bool) -> list[Value]:
    """`number` counts back from the last key. That round takes only the S-box's byte of a word."""
    new = [block.load(ROUND_KEYS, 4 * k - 16 * number) for k in range(4)]
    for column, word in enumerate(state):
        places = [Shifted(block.op("ubfx", word, 8 * row, 8), "lsl #2") for row in range(4)]
        found = [block.load(TABLE, place, "ldrb" if is_last else "ldr") for place in places]
        for row, x in enumerate(found):
            new[column - row] = block.op("eor", new[column - row], rotated(x, -8 * row))
    return new


def _table_rounds(numbers: range) -> Sequence[str]:
    block = Block()
    state = [*map(block.argument, COLUMNS)]
    for number in numbers:
        state = _table_round(block, state, number, is_last=number == 0)
    block.results = dict(zip(COLUMNS, state, strict=True))
    code = compile_block(block, FREE)
    assert not code.frame
    return code.lines


def with_table() -> Function:
    out, source, end, first_key = (f"[sp, #{4 * k}]" for k in range(4))
    lines = ["ldrd r4, r5, [sp, #52]", f"str.w r0, {out}", f"str.w r2, {first_key}"]
    lines += ["add.w r4, r1, r4, lsl #4", f"str.w r4, {end}", "add.w r2, r2, r5, lsl #4", "1:"]
    lines += [
        f"ldr.w r0, {first_key}",
        *(f"ldr.w {r}, [r1, #{4 * k}]" for k, r in enumerate(COLUMNS)),
    ]
    lines += [f"ldr.w r{4 + k}, [r0, #{4 * k}]" for k in range(4)]
    lines += ["add.w r1, r1, #16", f"str.w r1, {source}"]
    lines += [f"eor.w {r}, {r}, r{4 + k}" for k, r in enumerate(COLUMNS)]
    lines += ["sub.w r0, r2, r0", "cmp.w r0, #192", "blo.w 3f", "beq.w 2f"]
    lines += [*_table_rounds(range(13, 11, -1)), "2:", *_table_rounds(range(11, 9, -1)), "3:"]
    lines += [*_table_rounds(range(9, 0, -1)), f"add.w {TABLE}, {TABLE}, #1"]
    lines += [
        *_table_rounds(range(1)),
        f"ldr.w r0, {out}",
        f"ldr.w r1, {source}",
        f"ldr.w r4, {end}",
    ]
    lines += [f"str.w {r}, [r0, #{4 * k}]" for k, r in enumerate(COLUMNS)]
    lines += ["add.w r0, r0, #16", f"str.w r0, {out}", f"sub.w {TABLE}, {TABLE}, #1"]
    lines += ["cmp.w r1, r4", "bne.w 1b"]
    contract = """
void aes_encrypt_by_table(uint8_t *out, const uint8_t *in, const uint32_t *key,
                          const uint32_t *table, size_t blocks, unsigned rounds)
  For at least one block, and 10, 12 or 14 rounds. Its addresses depend on the data and the key.
"""
    function = Function("aes_encrypt_by_table", contract, Code(lines, 16, 0))
    assert function.stack == 52  # where the last two arguments lie
    return function


def assembly() -> str:
    about = "AES (FIPS 197). Data may be unaligned, and `out` may be `in`. The FPU is not used."
    return assembly_file(aes.GENERATOR, about, bitsliced(), with_table())
