"""Keccak-f[1600] in two sizes: unrolled on the caller's state, and as a loop of one round."""

import functools
from collections.abc import Iterator, Mapping

from asmgen.m4 import REGISTERS, Code, Function, Place, compile_block
from asmgen.m4.function import CALLEE_SAVED
from asmgen.symmetric import lanes, sizes
from asmgen.symmetric.keccak_rounds import (
    OWED,
    ROUNDS,
    WORDS,
    Order,
    Rounds,
    Word,
    round_constants,
    source,
)
from asmgen.text import assembly_file, word_table

NAME, TABLE = "KeccakF1600_StatePermute", "keccak_round_constants"
CONTRACT = f"void {NAME}(uint64_t state[25])"
POINT_AT_TABLE = [f"movw r1, #:lower16:{TABLE}", f"movt r1, #:upper16:{TABLE}"]

UNROLLED = Order("111 013 402 212 303 004 101 413 313 202", 9, "r8 r9 r10 r11 r4 r5 r6 r7")
LOOPED = Order("214 400 301 010 114 002 314 103 202 413", 7)

HOME = {word: Place("r0", 4 * k) for k, word in enumerate(WORDS)}
# A 16-bit load reaches only 32 words of the state, so some others stay on the stack for the while.
ON_THE_STACK = 11
AWAY = HOME | {word: Place("sp", 4 * k) for k, word in enumerate(WORDS[-ON_THE_STACK:], 1)}
CONSTANTS = Place("sp", 0)


def _place_after(rounds: int, word: Word) -> Place:
    """A plane overwrites the words that it was made from, which brings all home in four rounds."""
    for _ in range(rounds % 4):
        x, y, half = word
        word = source((x + 2 * y) % 5, y, half)[0]
    return HOME[word] if rounds in (0, ROUNDS) else AWAY[word]


def _unrolled_rounds(numbers: range, pointer_at: int) -> Code:
    """The pointer to the constants is at that of round `pointer_at`."""
    states = [{w: _place_after(n, w) for w in WORDS} for n in (*numbers, numbers.stop)]
    block = Rounds(UNROLLED, states[0], is_paid=numbers.start == 0)
    for number, places in zip(numbers, states[1:], strict=True):
        block.points_to_flash(pointer := block.read(CONSTANTS))
        constant = functools.partial(block.load, pointer, 4 * (number - pointer_at))
        if number == 0:  # it spills most, and so needs the pointer's word of the frame
            constant = functools.partial(block.constant, next(round_constants()))
        block.round(places, constant, pays=number + 1 == ROUNDS)
    return compile_block(block, REGISTERS[1:])


def unrolled() -> Function:
    groups = (range(1), 0), (range(1, 3), 0), (range(3, 5), 4), (range(23, 24), 24)
    first, odd, even, last = parts = [_unrolled_rounds(*group) for group in groups]
    lines = ["@ round 0", *first.lines, *POINT_AT_TABLE, "str.w r1, [sp, #0]", "b.w 2f"]
    lines += ["1:", "@ rounds 3 and 4, 7 and 8, ... 19 and 20", *even.lines]
    lines += ["2:", "@ rounds 1 and 2, 5 and 6, ... 21 and 22", *odd.lines]
    lines += ["ldr.w r1, [sp, #0]", "ldr.w r2, [r1, #16]!", "str.w r1, [sp, #0]"]
    lines += ["cmp.w r2, #0", "bne.w 1b", "@ round 23, which pays all that is owed", *last.lines]
    cycles = first.cycles + 6 * odd.cycles + 5 * even.cycles + last.cycles
    frame = max(4 * (1 + ON_THE_STACK), *(part.frame for part in parts))
    return Function(NAME, CONTRACT, Code(lines, frame, cycles))


SPILLS = 16  # bytes, at the bottom of the loop's frame
GROUP = [f"r{k}" for k in range(1, 8)]  # for 16-bit LDM and STM


def _window() -> dict[Word, int]:
    """Offsets from SP. Each word lies just below the one that it is made from, and a free word ends
    each such chain. So a round can write every word one place higher, and then move SP up."""
    offsets, at = dict[Word, int](), SPILLS
    for word in WORDS:
        if word not in offsets:
            while word not in offsets:
                offsets[word], word, at = at, source(*word)[0], at + 4
            at += 4
    return offsets


def _copied(offsets: Mapping[Word, int], is_inward: bool) -> Iterator[str]:
    """The state at r0 runs up its debts on the way to the frame, and pays them on the way back."""
    for at in range(0, len(WORDS), len(GROUP)):
        group = dict(zip(GROUP, WORDS[at:], strict=False))
        sign, access = (1, "str.n") if is_inward else (-1, "ldr.n")
        turns = [f"ror.w {r}, {r}, #{sign * OWED[w] % 32}" for r, w in group.items() if OWED[w]]
        singles = [f"{access} {r}, [sp, #{offsets[word]}]" for r, word in group.items()]
        if is_inward:
            yield from (f"ldm.n r0!, {{{', '.join(group)}}}", *turns, *singles)
        else:
            yield from (*singles, *turns, f"stm.n r0!, {{{', '.join(group)}}}")


def _unwind_by_end_mark(start: int, beyond: int) -> str:
    """SP moves, so a debugger must search upwards for the zero that ends the constants. In DWARF:
    take SP + start; add 4, until that points at zero; add the bytes beyond it."""
    assert start in range(128, 8192) and beyond < 128
    search = [0x7D, start & 127 | 128, start >> 7, 0x23, 4, 0x12, 0x06, 0x28, -7 & 255, 255]
    expression = [*search, 0x23, beyond]
    return ".cfi_escape " + ", ".join(map(str, [0x0F, len(expression), *expression]))


def looped() -> Function:
    """Above the window lie the constants, which it slides over, and the caller's pointer."""
    offsets = _window()
    constants, slide = max(offsets.values()) + 8, 4 * ROUNDS
    pointer = constants + slide + 4
    block = Rounds(LOOPED, {word: Place("sp", at) for word, at in offsets.items()})
    higher = {word: Place("sp", at + 4) for word, at in offsets.items()}
    block.round(higher, lambda: block.read(Place("sp", constants)))
    block.results["r0"] = block.read(Place("sp", constants + 4))
    body = compile_block(block)
    assert body.frame <= SPILLS
    a_turn = 3 * 4 * len(GROUP)  # bytes, of the loop that clears the frame
    frame, saved = (pointer // a_turn + 1) * a_turn, 4 * len(CALLEE_SAVED)

    lines = [*POINT_AT_TABLE, f"str.n r0, [sp, #{pointer}]", f"add.n r7, sp, #{constants}"]
    lines += ["ldm.n r1!, {r2-r6}", "stm.n r7!, {r2-r6}"] * 5
    lines += [*_copied(offsets, is_inward=True), ".balign 4"]
    lines += [_unwind_by_end_mark(constants - 4, frame - constants - slide + saved)]
    lines += ["1:", *body.lines, "add.n sp, #4", "cmp.n r0, #0", "bne.w 1b"]
    lines += [f"sub.n sp, #{slide}", f".cfi_def_cfa sp, {frame + saved}"]
    lines += [f"ldr.n r0, [sp, #{pointer}]"]
    lines += _copied({word: at + slide for word, at in offsets.items()}, is_inward=False)
    lines += ["@ a caller's wipe need not go deeper than for the unrolled code", "mov.n r0, sp"]
    lines += [*(f"movs.n {r}, #0" for r in GROUP), f"add.w r12, sp, #{frame}"]
    lines += ["2:", *["stm.n r0!, {r1-r7}"] * 3, "cmp.n r0, r12", "bne.n 2b"]
    return Function(NAME, CONTRACT, Code(lines, frame, ROUNDS * body.cycles))


def assembly() -> str:
    about = "Keccak-f[1600]. A lane is two words: its even bits, then its odd ones."
    about += "\nThe FPU is not used."
    table = word_table(TABLE, [*round_constants(), 0], "iota, a word for each round; an end mark")
    functions = *sizes.either(looped(), unrolled()), lanes.xor_lanes(), lanes.extract_lanes()
    return assembly_file("asmgen/symmetric/keccak.py", about, table, *functions)
