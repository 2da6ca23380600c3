"""Writes NAME.S and NAME.h: Fp and Fp2 on the Cortex-M4, for a prime c 2^k - 1 with k >= 64 and 250
to 770 bits."""

import argparse
import math
import re
import sys
from pathlib import Path

from asmgen.field import kernels
from asmgen.field.compact import SQUARINGS
from asmgen.field.montgomery import Field

NUMBER = r"(?:0x[0-9a-f]+|[0-9]+)"
POWER = rf"{NUMBER}(?:\^[0-9]{{1,3}})?"


def parse(text: str) -> int:
    """A number, or a product of powers less one."""
    text = text.lower().replace(" ", "").replace("**", "^")
    if not re.fullmatch(rf"{POWER}(?:\*{POWER})*(?:-1)?", text):
        raise ValueError("write the prime as a number, or like 5*2^248-1")
    factors = (factor.partition("^") for factor in text.removesuffix("-1").split("*"))
    product: int = math.prod(
        int(base, 16 if "x" in base else 10) ** int(exponent or 1) for base, _, exponent in factors
    )
    return product - text.endswith("-1")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m asmgen.field", description=__doc__)
    parser.add_argument("prime", help="such as '5*2^248-1' or '2^216*3^137-1'")
    parser.add_argument("--name", help="of the files, and the symbols' prefix (default: p251 etc.)")
    parser.add_argument("--output", type=Path, default=Path(), metavar="DIR")
    parser.add_argument(
        "--compact",
        action="store_true",
        help="save flash: square by calling fp_mul, and multiply by a factor by calling fp2_mul",
    )
    options = parser.parse_args()
    if options.name and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", options.name):
        parser.error("the name must be a C identifier")
    try:
        p = parse(options.prime)
        field = Field(options.name or f"p{p.bit_length()}", p)
    except ValueError as error:
        parser.error(str(error))

    functions = kernels.functions(field, SQUARINGS if options.compact else (), options.compact)
    try:
        options.output.mkdir(parents=True, exist_ok=True)
        (options.output / f"{field.name}.S").write_text(kernels.assembly(field, functions))
        (options.output / f"{field.name}.h").write_text(kernels.header(field))
    except OSError as error:
        sys.exit(f"cannot write {error.filename}: {error.strerror}")
    results = "sums are left unreduced" if field.lazy else "every result is reduced"
    print(f"Wrote {options.output / field.name}.S and .h: {field.n} words; {results}.")
    for function in functions.values():
        print(f"  {function.name:<{len(field.name) + 13}} about {function.cycles:>5} cycles")
    return 0


if __name__ == "__main__":
    sys.exit(main())
