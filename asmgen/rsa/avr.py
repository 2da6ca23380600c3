"""Montgomery arithmetic for the AVR: unrolled at 256 bits, and above that by levels that each
double the length, with Karatsuba's method for products and the hybrid method for reductions."""

from asmgen.avr import lookup, passes, products, rows, text
from asmgen.avr.block import Block, Byte, bytes_at, in_registers
from asmgen.avr.passes import CARRY, COUNT, MASK
from asmgen.avr.text import Place, Workspace, call

LEAF = 32  # bytes


class _Routines:
    def __init__(self, bits: int) -> None:
        self.name, self.workspace = f"rsa{bits}", Workspace(f"rsa{bits}_workspace")
        self.inverse = self.workspace.reserve("inverse", 1).symbol
        self.parts: list[str] = []

    def add(self, name: str, about: str, lines: list[str]) -> None:
        self.parts.append(text.routine(f"{self.name}_{name}", about, lines))

    def call(self, name: str, *places: Place | None, size: int = 0) -> list[str]:
        length = [f"ldi r{COUNT}, {size // passes.BLOCK}"] * bool(size)
        return [*length, *call(f"{self.name}_{name}", *places)]

    def add_passes(self) -> None:
        self.add("accumulate", "Y += Z + (X ^ r23) + r25; the carry in r25", passes.accumulate())
        self.add("add", "Y += Z; the carry's mask in r25", passes.add())
        self.add("share", "Y = Z = Y + Z; the carry's mask in r25", passes.add(also_to_z=True))
        self.add("subtract_masked", "Y -= Z & r25", passes.subtract_masked())
        self.add("ripple", "Y += r25, signed", passes.ripple())
        self.add("distance", "X = |Y - Z|; the sign's mask in r25", passes.distance())

    def _leaf(self, name: str, about: str, block: Block, result: rows.Number) -> None:
        block.repoint("Z", "pop r31", "pop r30")
        block.store_all("Z", result)
        self.add(f"{name}{LEAF}", about, ["push r26", "push r27", *self.workspace.lines(block), "ret"])

    def add_leaves(self) -> None:
        x, y = bytes_at("Y", LEAF), bytes_at("Z", LEAF)
        self._leaf("mul", "X = Y Z", block := Block(), products.product(block, x, y))
        self._leaf("sqr", "X = Y^2", block := Block(), products.square(block, x))
        quotient, high = products.montgomery(block := Block(), x, y, Byte(self.inverse))
        high = list(high)
        block.store_all("Y", quotient)
        self._leaf("redc", "X = (Y + q Z) / R, and Y = q", block, high)

    def add_level(self, size: int) -> None:
        half, reserve = size // 2, self.workspace.reserve
        (out, keep_x), (a, keep_y), (b, keep_z) = (
            self.workspace.pointer(f"{name}{size}", low) for name, low in text.POINTERS.items()
        )
        # A level's product and its reduction never run at the same time.
        middle, keep = reserve(f"middle{size}", size), [*keep_x, *keep_y, *keep_z]
        sign = reserve(f"sign{size}", 1).symbol

        def three_products(name: str, *operands: tuple[Place, Place]) -> list[str]:
            """Of the differences, which lie where the result will, and then of the halves."""
            return [
                *self.call(f"{name}{half}", middle, *(difference for difference, _ in operands)),
                *self.call(f"{name}{half}", out, *(whole for _, whole in operands)),
                *self.call(f"{name}{half}", out + size, *(whole + half for _, whole in operands)),
                f"jmp {self.name}_combine{size}",
            ]

        product = [
            *(*keep, *text.pointed(None, None, a + half), *self.call("distance", size=half)),
            *(f"mov r22, r{CARRY}", *self.call("distance", None, b + half, b, size=half)),
            *(f"eor r22, r{CARRY}", f"sts {sign}, r22"),
            *three_products("mul", (out, a), (out + half, b)),
        ]
        square = [
            *(*keep_x, *keep_y, *self.call("distance", None, None, a + half, size=half)),
            *("ldi r22, 0xff", f"sts {sign}, r22", *three_products("sqr", (out, a))),
        ]
        combination = [
            *self.call("share", None, out + half, out + size, size=half),
            *(f"mov r22, r{CARRY}", f"lds r{MASK}, {sign}", f"mov r{CARRY}, r{MASK}"),
            *(f"neg r{CARRY}", *self.call("accumulate", middle, out + half, out, size=half)),
            f"sub r{CARRY}, r22",
            *self.call("accumulate", None, None, out + size + half, size=half),
            *(f"sub r{CARRY}, r22", f"add r{CARRY}, r{MASK}", *self.call("ripple", size=half)),
            "ret",
        ]
        reduction = [
            *(*keep, *self.call(f"redc{half}"), *self.call(f"mul{half}", middle, a, b + half)),
            *(f"clr r{MASK}", f"clr r{CARRY}"),
            *self.call("accumulate", out, a + half, middle, size=half),
            *(f"sts {sign}, r{CARRY}", *self.call(f"redc{half}", middle, a + half, b)),
            *self.call(f"mul{half}", out, a + half, b + half),
            *(f"clr r{MASK}", f"lds r{CARRY}, {sign}"),
            *self.call("accumulate", middle, out, middle + half, size=half),
            *(*self.call("ripple", size=half), "ret"),
        ]
        self.add(f"mul{size}", "X = Y Z", product)
        self.add(f"sqr{size}", "X = Y^2", square)
        about = "Adds the outer products, and the middle one by its sign, to the centre of X."
        self.add(f"combine{size}", about, combination)
        self.add(f"redc{size}", "X = (Y + q Z) / R, and Y = q", reduction)

    def add_functions(self, kind: str, size: int) -> None:
        prefix = f"{self.name}_{kind}"
        for name, routine, arguments in ("multiply", "mul", "xy"), ("square", "sqr", "x"):
            about = f"void {prefix}_{name}(void *t{''.join(f', const void *{a}' for a in arguments)})"
            target = f"{self.name}_{routine}{size}"
            self.parts.append(text.wrapper(f"{prefix}_{name}", about, target, 1 + len(arguments)))
        (x, keep_x), (t, keep_t), (m, keep_m) = (
            self.workspace.pointer(name, low) for name, low in (("x", 24), ("t", 22), ("m", 20))
        )
        lines = [
            *(*keep_x, *keep_t, *keep_m, f"sts {self.inverse}, r18"),
            *self.call(f"redc{size}", x, t, m),
            *self.call("add", None, x, t + size, size=size),
            *self.call("subtract_masked", None, x, m, size=size),
        ]
        about = f"void {prefix}_reduction(void *x, void *t, const void *m, uint8_t inverse)"
        self.parts.append(text.function(f"{prefix}_reduction", about, lines))

    def add_combine(self) -> None:
        """Its factors and its carry, of five bytes, stay in registers from word to word."""
        f, g, carry = in_registers(20, 4), in_registers(14, 4), in_registers(8, 5)
        block = Block()
        columns, r, b = products.Columns(block), bytes_at("Y", 4), bytes_at("Z", 4)
        columns.add(carry, 1 << 33)
        word = []
        for column in range(9):
            columns.add_column(f, r, column)
            columns.add_column(g, b, column)
            word.append(columns.take())
        block.store_all("Y", word[:4])
        for kept, byte in zip(carry, word[4:], strict=True):
            block.keep(kept, byte)
        body = self.workspace.lines(block, (*range(3, 8), 13, 18, 19, 24, 25, 27))
        start = ["movw r28, r24", "movw r30, r18", "mov r26, r12", "clr r12"]
        loop = text.repeat([*body, "adiw r28, 4", "adiw r30, 4"], 26)
        label = f"{self.name}_combine"
        about = f"uint32_t {label}(r, f, b, g, words, c), as in rsa_kernels.h"
        self.parts.append(text.function(label, about, [*start, *loop, "movw r22, r8", "movw r24, r10"]))


def assembly(generator: str, bits: int) -> str:
    routines, size = _Routines(bits), 2 * LEAF
    routines.add_passes()
    routines.add_leaves()
    while size <= bits // 8:
        routines.add_level(size)
        size *= 2
    routines.add_functions("half", bits // 16)
    routines.add_functions("whole", bits // 8)
    routines.add_combine()
    label = f"rsa{bits}_choose"
    about = f"void {label}(void *out, const void *table, uint32_t index)"
    routines.parts.append(lookup.function(label, about, bits // 16, in_flash=False))
    about = f"""
RSA-{bits}: rsa_avr.h. No branch or address depends on a number.
The workspace is static, so calls must not overlap. A local routine takes addresses in X, Y and Z,
and keeps only r2, which is zero. Its name ends in the bytes of an operand; a pass takes them in r24,
in sixteens, and also keeps r22.
"""
    return text.assembly_file(generator, about, routines.workspace.text(), *routines.parts)
