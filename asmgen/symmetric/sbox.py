"""The AES S-box, less its constant, as a circuit that suits 14 registers.

It comes from the tower in `aes`, by simulated annealing on the gates and their order, with a spill
counted as a gate. Any circuit will do that `_is_right` accepts."""

import functools
import operator
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from asmgen.m4 import Block, Value
from asmgen.symmetric import aes

# Signals 0 to 7 are the input's bits, and each gate makes the next. a>b is a and not b.
GATES = """
2^3 5^7 8^9 5^4 11^6 1^10 6^13 14^2 8^12 15^7 17|9 0^16 14|11 16^1 17^11 22>21 18^23 19^11 7>10
16^24 20^18 15>8 25^7 30|1 30^22 26^31 33^28 32>16 35^29 33^36 19>12 27^13 35^38 40^39 31^40 25>13
42^43 37^13 45&34 46^44 47^34 47>41 49^46 45^49 50|48 41^52 53&16 53&32 53&51 48^51 34^56 53^58
59&15 58&19 55^60 60^61 57&25 57&13 57|58 48^66 12^13 59^67 58^57 58&12 57^69 72&1 72&30 69&7 73^65
75^74 64^75 54^76 71^79 59&8 79^81 8^10 82^65 69&10 84^85 70&68 87^82 68^83 83&67 76^90 22^11 92&67
70&11 67^70 77^62 95&89 91^88 63^78 95&22 88^97 99^101 80^98 102^94 93^104 77^105 78^100 94^107
106^99 106^86 103^96 108^96
"""
OUTPUTS = (106, 108, 112, 110, 109, 102, 98, 111)
MNEMONICS = {"^": "eor", "&": "and", "|": "orr", ">": "bic"}

Signal = TypeVar("Signal")


def _run(inputs: Sequence[Signal], gate: Callable[[str, Signal, Signal], Signal]) -> list[Signal]:
    signals = list(inputs)
    for left, kind, right in re.findall(r"(\d+)(\S)(\d+)", GATES):
        signals.append(gate(kind, signals[int(left)], signals[int(right)]))
    return [signals[output] for output in OUTPUTS]


@functools.cache
def _is_right() -> bool:
    def slices(values: Sequence[int]) -> list[int]:
        return [sum((value >> k & 1) << at for at, value in enumerate(values)) for k in range(8)]

    meanings: dict[str, Callable[[int, int], int]] = {
        "^": operator.xor,
        "&": operator.and_,
        "|": operator.or_,
        ">": lambda a, b: a & ~b,
    }
    due = slices([aes.affine_part(aes.power(a, 254)) for a in range(256)])
    return _run(slices(range(256)), lambda kind, a, b: meanings[kind](a, b)) == due


def substitute(block: Block, slices: Sequence[Value]) -> list[Value]:
    assert _is_right()
    return _run(slices, lambda kind, a, b: block.op(MNEMONICS[kind], a, b))
