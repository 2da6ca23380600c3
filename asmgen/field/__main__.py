"""Writes NAME.S, NAME.h and NAME_claims.py: Montgomery arithmetic on the Cortex-M4, modulo any odd
number of 192 to 770 bits, and the claims with which `pkm4 prove` proves it."""

import argparse
import re
import shlex
import sys
from pathlib import Path

from asmgen.field import kernels
from asmgen.field.compact import SQUARINGS
from asmgen.field.formula import parse
from asmgen.field.montgomery import Field


def _wants_fp2(field: Field, asked: bool | None) -> bool:
    is_field = field.p % 4 == 3 and field.is_prime
    if asked and not is_field:
        raise ValueError("Fp(i) is a field only if the modulus is a prime that is 3 modulo 4")
    return is_field and field.zeros >= 2 if asked is None else asked


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m asmgen.field", description=__doc__)
    parser.add_argument("modulus", help="a number, or a formula such as '2^255-19' or '5*2^248-1'")
    parser.add_argument("--name", help="of the files, and the symbols' prefix (default: p251 etc.)")
    parser.add_argument("--output", type=Path, default=Path(), metavar="DIR")
    parser.add_argument(
        "--compact",
        action="store_true",
        help="save flash: square by calling fp_mul, and multiply by a factor by calling fp2_mul",
    )
    parser.add_argument(
        "--fp2",
        action=argparse.BooleanOptionalAction,
        help="also write Fp2 = Fp(i) (default: only for a prime c 2^k - 1 with k >= 64)",
    )
    options = parser.parse_args()
    if options.name and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", options.name):
        parser.error("the name must be a C identifier")
    try:
        p = parse(options.modulus)
        field = Field(options.name or f"p{p.bit_length()}", p)
        fp2 = _wants_fp2(field, options.fp2)
    except ValueError as error:
        parser.error(str(error))

    on_fp_mul = SQUARINGS if options.compact else ()
    functions = kernels.functions(field, on_fp_mul, options.compact, fp2)
    try:
        options.output.mkdir(parents=True, exist_ok=True)
        (options.output / f"{field.name}.S").write_text(kernels.assembly(field, functions))
        (options.output / f"{field.name}.h").write_text(kernels.header(field, fp2))
        (options.output / f"{field.name}_claims.py").write_text(kernels.claims(field, fp2))
    except OSError as error:
        sys.exit(f"cannot write {error.filename}: {error.strerror}")
    results = "sums are left unreduced" if field.lazy else "every result is reduced"
    print(f"Wrote {options.output / field.name}.S and .h: {field.n} words; {results}.")
    print(f"`pkm4 prove {shlex.quote(str(options.output))}` proves {field.name}_claims.py.")
    if not field.is_prime:
        print("The modulus is not prime, so this is a ring and not a field.")
    for function in functions.values():
        print(f"  {function.name:<{len(field.name) + 13}} about {function.cycles:>5} cycles")
    return 0


if __name__ == "__main__":
    sys.exit(main())
