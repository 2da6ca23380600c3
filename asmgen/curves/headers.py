"""ec_curve.h, which gives the C of families/ec a curve's names and numbers."""

from collections.abc import Mapping

from asmgen.curves.groups import Edwards
from asmgen.text import c_array, c_file, words


def number(value: int, prime: int) -> str:
    """As the initialiser of an element's words."""
    cells = [f"{word:#010x}" for word in words(value, -(-prime.bit_length() // 32))]
    lines = (", ".join(cells[at : at + 7]) for at in range(0, len(cells), 7))
    return "\\\n    {" + ", \\\n     ".join(lines) + "}"


def curve(generator: str, prime: int, order: int, macros: Mapping[str, object]) -> str:
    """ec_field.h and the headers beside it say what each macro means."""
    numbers = {
        "PRIME_BITS": prime.bit_length(),
        "PRIME": number(prime, prime),
        "ORDER_BITS": order.bit_length(),
        "ORDER": number(order, prime),
        "ORDER_INVERSE": f"{pow(-order, -1, 2**32):#010x}",
        "ORDER_R2": number(pow(2, 64 * (-(-prime.bit_length() // 32) + 1), order), prime),
    }
    lines = (f"#define {name} {value}".rstrip() for name, value in {**macros, **numbers}.items())
    return c_file(generator, "\n".join(lines), guard="EC_CURVE_H")


def edwards(base: Edwards, cleared: int, a24: tuple[int, int], u: int) -> dict[str, object]:
    """The macros of an Edwards curve, and of the Montgomery curve whose base point has that u."""
    p = base.p
    return {
        "COFACTOR_BITS": cleared,
        "EDWARDS_A": f"({base.a})",
        "EDWARDS_D": number(base.d % p, p),
        "TWISTED_2D": number(2 * base.twisted().d % p, p),
        "BASE_X": number(base.x, p),
        "BASE_Y": number(base.y, p),
        "A24_ABOVE": f"{a24[0]}UL",
        "A24_BELOW": f"{a24[1]}UL",
        "BASE_U" if u >> 32 else "SMALL_BASE_U": number(u, p) if u >> 32 else u,
    }


def multiples(generator: str, include: str, count: int, declaration: str, table: list[int]) -> str:
    """Odd multiples of the base point: 1, 3, 5 and so on."""
    head = f'#include "{include}"\n#pragma GCC diagnostic ignored "-Wmissing-braces"'
    return c_file(
        generator, head, f"enum {{ BASE_MULTIPLES = {count} }};", c_array(declaration, table)
    )
