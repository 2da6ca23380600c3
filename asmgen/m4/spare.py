"""Spare words: FPU registers in a build that has them, and slots on the stack in one that has not.

Generators and the scheduler call spare word k "sk", and move it with VMOV. Only when a function is
written out do those moves become the macros below, so that one file serves both builds.
"""

import re
from collections.abc import Iterable, Sequence

from asmgen.m4.memory import Place
from asmgen.m4.syntax import parse

COUNT = 32
SCRATCH = 16  # s0-s15 need no saving
NAMES = {f"s{k}": k for k in range(COUNT)}
IF_FPU = ".if .Lfpu"

PREAMBLE = r"""@ Spare word k is the register sk or, without an FPU, the word at SP + .Lspare + 4k.
    .set .Lfpu, 1
#ifndef __ARM_FP
    .set .Lfpu, 0
#endif
    .macro fetch register, k
    .if .Lfpu
    vmov \register, s\k
    .else
    ldr.w \register, [sp, #.Lspare + 4 * \k]
    .endif
    .endm
    .macro keep k, register
    .if .Lfpu
    vmov s\k, \register
    .else
    str.w \register, [sp, #.Lspare + 4 * \k]
    .endif
    .endm
"""
NEEDS_FPU = '#ifndef __ARM_FP\n#error "this file needs the FPU, for its registers"\n#endif\n'


def word(k: int) -> Place:
    """For a block to read or write. A function that names words from 16 up saves them."""
    if k not in range(COUNT):
        raise ValueError(f"there are only {COUNT} spare words")
    return Place(f"s{k}")


def fetch(register: str, k: int) -> str:
    return f"vmov {register}, {word(k).register}"


def keep(k: int, register: str) -> str:
    return f"vmov {word(k).register}, {register}"


def fill(words: range, pointer: str) -> str:
    """Loads them from aligned memory. The pointer stays."""
    return f"vldm {pointer}, {{{word(words[0]).register}-{word(words[-1]).register}}}"


def either(with_fpu: Sequence[str], without: Sequence[str]) -> list[str]:
    """Lines that differ between the builds."""
    if with_fpu == without:
        return list(without)
    if not with_fpu:
        return [".if !.Lfpu", *without, ".endif"]
    return [IF_FPU, *with_fpu, ".else", *without, ".endif"]


def _copied(pointer: str, at: int, count: int) -> list[str]:
    """To the stack, through four registers that it preserves."""
    borrowed = [f"r{k}" for k in range(5) if f"r{k}" != pointer][:4]
    lines = [f"push.w {{{', '.join(borrowed)}}}", ".cfi_adjust_cfa_offset 16"]
    for first in range(0, 4 * count, 16):
        moves = list(zip(borrowed, range(first, 4 * count, 4), strict=False))
        lines += [f"ldr.w {register}, [{pointer}, #{offset}]" for register, offset in moves]
        lines += [f"str.w {register}, [sp, #{16 + at + offset}]" for register, offset in moves]
    return [*lines, f"pop.w {{{', '.join(borrowed)}}}", ".cfi_adjust_cfa_offset -16"]


def _spelled(line: str, at: int, fpu: bool) -> list[str]:
    match [(statement.mnemonic, *statement.fields) for statement in parse(line)]:
        case [("vmov", str(to), str(source))] if source in NAMES and to not in NAMES:
            k = NAMES[source]
            return [f"fetch {to}, {k}" if fpu else f"ldr.w {to}, [sp, #{at + 4 * k}]"]
        case [("vmov", str(to), str(source))] if to in NAMES and source not in NAMES:
            k = NAMES[to]
            return [f"keep {k}, {source}" if fpu else f"str.w {source}, [sp, #{at + 4 * k}]"]
        case [("vldm", str(pointer), tuple(words))] if "!" not in pointer and words[0] in NAMES:
            copy = _copied(pointer, at + 4 * NAMES[words[0]], len(words))
            return either([line], copy) if fpu else copy
    return [line]


def written_out(lines: Iterable[str], at: int, fpu: bool = True) -> list[str]:
    """Word k has its slot at SP + at + 4k. Unless `fpu`, it lies there in both builds."""
    spelled, has_fpu = list[str](), False
    for line in lines:
        has_fpu = line == IF_FPU or (has_fpu and line != ".else")
        spelled += [line] if has_fpu else _spelled(line, at, fpu)
    if any(line.startswith(("fetch ", "keep ")) for line in spelled):
        return [f".set .Lspare, {at}", *spelled]
    return spelled


def preamble(text: str) -> list[str]:
    """What a file with that text must begin with."""
    unconditional = re.sub(rf"(?s){IF_FPU}.*?\.else", "", text)
    parts = [NEEDS_FPU] if re.search(r"(?m)^\s+v(mov|ld|st|push)", unconditional) else []
    return [*parts, PREAMBLE] if re.search(r"(?m)\.Lfpu|^\s+(fetch|keep) ", text) else parts
