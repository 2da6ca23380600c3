"""The functions of the small folders that C calls, as calls to the routines of small_field.py."""

from collections.abc import Sequence

from asmgen.curve448.curve import A24, D
from asmgen.curve448.field import BYTES
from asmgen.curve448.kernels import SCALE_ADD, SQR_TIMES, TWO, contract, special_case
from asmgen.curve448.small_field import PREFIX, routines
from asmgen.m4 import REGISTERS, Code, Function


class _Program:
    """Straight calls on named elements. The frame holds the routines' scratch, the addresses of the
    arguments' elements, and the local elements. So any address takes one 16-bit instruction."""

    def __init__(self, arguments: Sequence[str], local: str) -> None:
        """Each argument points to a structure, and is given as the names of its elements."""
        self.lines: list[str] = []
        self.frame = routines().scratch
        self.addresses: dict[str, str] = {}  # the instruction that gives each, as a format
        for k, structure in enumerate(arguments):
            for position, element in enumerate(structure.split()):
                if position:
                    self.lines.append(f"adds.n r{k}, #{BYTES}")
                self.addresses[element] = f"ldr.n {{}}, [sp, #{self.keep(f'r{k}')}]"
        for element in local.split():
            self.addresses[element] = f"add.n {{}}, sp, #{self.frame}"
            self.frame += BYTES

    def keep(self, register: str) -> int:
        """Stores it in a new word of the frame, and gives that word's offset."""
        self.lines.append(f"str.n {register}, [sp, #{self.frame}]")
        self.frame += 4
        return self.frame - 4

    def call(self, routine: str, formula: str, *elements: str, factor: int | None = None) -> None:
        setting = [self.addresses[element].format(f"r{k}") for k, element in enumerate(elements)]
        setting.sort(key=lambda line: not line.startswith("ldr"))  # loads in a row overlap
        if factor:
            setting.append(f"movs.n r3, #{factor}" if factor < 256 else f"movw r3, #{factor}")
        self.lines += [f"@ {elements[0]} = {formula}", *setting, f"bl {PREFIX}{routine}"]

    def mul(self, c: str, a: str, b: str) -> None:
        self.call("mul", f"{a} {b}", c, a, b)

    def sqr(self, c: str, a: str) -> None:
        self.call("sqr", f"{a}^2", c, a)

    def add(self, c: str, a: str, b: str, factor: int = 1) -> None:
        multiple = a if factor == 1 else f"{factor} {a}"
        self.call("scale_add", f"{multiple} + {b}", c, a, b, factor=factor)

    def sub(self, c: str, a: str, b: str) -> None:
        self.call("sub", f"{a} - {b}", c, a, b)

    def function(self, name: str, about: str) -> Function:
        return Function(name, about, Code(self.lines, self.frame, 0), clobbers=REGISTERS)


STEP = """
void x448_ladder_step(x448_point *first, x448_point *second, const fe448 *u, uint32_t bit)
  first = twice the first point, or twice the second if the bit is 1, and second = their sum
  u is that of their difference
"""


def ladder_step() -> Function:
    """RFC 7748's step and names. As in ladder.py, just the doubling's inputs need choosing."""
    p = _Program(["x2 z2", "x3 z3", "u"], local="A B C D")
    p.lines += ["negs r3, r3", "uadd8 r3, r3, r3"]  # no routine touches the GE flags
    p.add("A", "x2", "z2")
    p.sub("B", "x2", "z2")
    p.add("C", "x3", "z3")
    p.sub("D", "x3", "z3")
    p.mul("x2", "D", "A")
    p.mul("z2", "C", "B")
    p.add("x3", "x2", "z2")
    p.sub("z3", "x2", "z2")
    p.sqr("x3", "x3")
    p.sqr("z3", "z3")
    p.mul("z3", "z3", "u")
    p.lines += [
        "@ (A, B) = (C, D) if the bit is 1",
        p.addresses["A"].format("r0"),
        p.addresses["C"].format("r1"),
        "mov.n r12, r1",
        "1:",
        "ldm.w r0, {r2-r5}",
        "ldm.w r1!, {r6-r9}",
        *(f"sel r{k}, r{k + 4}, r{k}" for k in range(2, 6)),
        "stm.n r0!, {r2-r5}",
        "cmp.n r0, r12",
        "bne.n 1b",
    ]
    p.sqr("A", "A")
    p.sqr("B", "B")
    p.mul("x2", "A", "B")
    p.sub("B", "A", "B")
    p.add("A", "B", "A", factor=A24)
    p.mul("z2", "A", "B")
    return p.function("x448_ladder_step", STEP)


def doubling() -> Function:
    """RFC 8032, section 5.2.4, with the signs of all three results turned."""
    p = _Program(["X Y Z"], local="B E")
    p.add("B", "X", "Y")
    p.sqr("B", "B")
    p.sqr("X", "X")
    p.sqr("Y", "Y")
    p.sqr("Z", "Z")
    p.add("E", "X", "Y")
    p.sub("Y", "Y", "X")
    p.sub("B", "B", "E")
    p.add("Z", "Z", "Z")
    p.sub("Z", "Z", "E")
    p.mul("X", "B", "Z")
    p.mul("Y", "Y", "E")
    p.mul("Z", "Z", "E")
    return p.function("ed448_double", "void ed448_double(ed448_point *p)\n  p = 2 p")


def addition() -> Function:
    """The same section's, in which the two z appear only as their product."""
    p = _Program(["X Y Z", "x", "y"], local="C D F G")
    p.mul("C", "X", "x")
    p.mul("D", "Y", "y")
    p.add("X", "X", "Y")
    p.add("Y", "x", "y")
    p.mul("X", "X", "Y")
    p.sub("X", "X", "C")
    p.sub("X", "X", "D")
    p.sub("Y", "D", "C")
    p.mul("C", "C", "D")
    p.sqr("D", "Z")
    p.add("F", "C", "D", factor=-D)
    p.add("G", "D", "D")
    p.sub("G", "G", "F")
    p.mul("X", "X", "Z")
    p.mul("X", "X", "F")
    p.mul("Y", "Y", "Z")
    p.mul("Y", "Y", "G")
    p.mul("Z", "F", "G")
    about = "void ed448_add(ed448_point *p, const fe448 *x, const fe448 *y)\n  p = p + (x, y)"
    return p.function("ed448_add", about)


def _for_c(name: str, parameters: str, formula: str, *body: str, words: int = 0) -> Function:
    """A function of curve448_field.h, with so many words of frame above the scratch."""
    code = Code(body or [f"bl {PREFIX}{name}"], routines().scratch + 4 * words, 0)
    return Function(f"fe448_{name}", contract(name, parameters, formula), code, clobbers=REGISTERS)


def field() -> list[Function]:
    c, times = (f"[sp, #{routines().scratch + 4 * k}]" for k in range(2))
    loop = [f"str.n r0, {c}", "1:", f"str.n r2, {times}", f"bl {PREFIX}sqr"]
    loop += [f"ldr.n r2, {times}", f"ldr.n r0, {c}", "mov.n r1, r0", "subs.n r2, #1", "bne.n 1b"]
    return [
        _for_c("mul", TWO, "a b"),
        _for_c(*SQR_TIMES, *loop, words=2),
        special_case("sqr", "const fe448 *a", "a^2", "movs.n r2, #1", "sqr_times"),
        _for_c(*SCALE_ADD),
        special_case("add", TWO, "a + b", "movs.n r3, #1", "scale_add"),
        _for_c("sub", TWO, "a - b"),
    ]
