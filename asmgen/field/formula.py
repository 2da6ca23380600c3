"""Reads a modulus as papers and standards write it."""

import ast
import operator
from collections.abc import Callable

MOST_CHARACTERS = 1000
MOST_BITS = 4096  # of any part of a formula
SIGNS = str.maketrans({"^": "**", "\N{MINUS SIGN}": "-", "\N{MIDDLE DOT}": "*", "\xd7": "*"})
ADVICE = "write the modulus as a decimal or 0x number, or as a formula such as 2^255-19"


def _power(base: int, exponent: int) -> int:
    if exponent < 0 or exponent * (base.bit_length() - 1) > MOST_BITS:
        raise ValueError(f"a power must be whole, and have at most {MOST_BITS} bits")
    return int(base**exponent)


def _quotient(dividend: int, divisor: int) -> int:
    if divisor == 0 or dividend % divisor:
        raise ValueError("a division in the formula is not exact")
    return dividend // divisor


OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _quotient,
    ast.Pow: _power,
}


def _value(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_value(left), _value(right))
    raise ValueError(ADVICE)


def parse(text: str) -> int:
    """Whole numbers, + - * / ^ and brackets. Spaces mean nothing, even within a number."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"the modulus must be written in at most {MOST_CHARACTERS} characters")
    try:
        return _value(ast.parse("".join(text.split()).translate(SIGNS), mode="eval").body)
    except (SyntaxError, RecursionError):
        raise ValueError(ADVICE) from None
