"""Reads one entry of a table of long numbers by reading them all."""

from asmgen.m4 import Code, Function

ENTRIES = 16
KEPT = [f"r{k}" for k in range(2, 8)]
READ = ["r8", "r9", "r10", "r11", "r12", "lr"]
OUT, END, MARK = "s0", "s1", "s2"


def _slice(width: int, words: int) -> list[str]:
    """Copies `width` words of the entry. Doubling the mark in both halves of r0 sets the GE flags
    once, when it falls out."""

    def loads(registers: list[str], entry: int) -> list[str]:
        return [f"ldr.w {registers[k]}, [r1, #{4 * (entry * words + k)}]" for k in range(width)]

    lines = [f"vmov r0, {MARK}", *loads(KEPT, 0)]
    for entry in range(1, ENTRIES):
        lines += [*loads(READ, entry), "uadd16 r0, r0, r0"]
        lines += [f"sel {KEPT[k]}, {READ[k]}, {KEPT[k]}" for k in range(width)]
    lines.insert(-1, f"vmov r0, {OUT}")
    return lines + [f"str.w {KEPT[k]}, [r0, #{4 * k}]" for k in range(width)]


def function(name: str, words: int) -> Function:
    turns, rest = divmod(words, len(KEPT))
    step = 4 * len(KEPT)
    lines = [
        f"vmov {OUT}, r0",
        f"add.w r0, r1, #{turns * step}",
        f"vmov {END}, r0",
        "@ The mark is bit 16 - index of each half, and none for the first entry",
        "mov.w r0, #0x10000",
        "lsr.w r0, r0, r2",
        "pkhbt r0, r0, r0, lsl #16",
        f"vmov {MARK}, r0",
        "1:",
        *_slice(len(KEPT), words),
        f"add.w r0, r0, #{step}",
        f"add.w r1, r1, #{step}",
        f"vmov {OUT}, r0",
        f"vmov r0, {END}",
        "cmp.w r0, r1",
        "bne.w 1b",
        *(_slice(rest, words) if rest else []),
    ]
    contract = f"""
void {name}(uint32_t out[{words}], const uint32_t table[{ENTRIES}][{words}], uint32_t index)
  out = table[index], for an index below {ENTRIES}, on which no address depends
"""
    return Function(name, contract, Code(lines, 0, 0))
