"""Montgomery arithmetic for the AVR: unrolled at 256 bits, and above that by levels that each
double the length, with Karatsuba's method for products and the hybrid method for reductions."""

from asmgen.avr import lookup, passes, products, rows, text
from asmgen.avr.allocate import Allocation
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
        length = [f"ldi r{COUNT}, {size // passes.BLOCK}"] if size else []
        return [*length, *call(f"{self.name}_{name}", *places)]

    def add_passes(self) -> None:
        for name, about, terms in (
            ("add_one", "Z", [passes.FROM_Z]),
            ("add_two", "Z + X", [passes.FROM_Z, passes.FROM_X]),
            ("add_signed", "Z + (X ^ r23)", [passes.FROM_Z, passes.FROM_X_MASKED]),
        ):
            self.add(name, f"Y += {about} + r25; the carry in r25", passes.accumulate(*terms))
        self.add("add", "Y += Z; the carry's mask in r25", passes.add())
        self.add("share", "Y = Z = Y + Z; the carry's mask in r25", passes.add(also_to_z=True))
        self.add("subtract_masked", "Y -= Z & r25", passes.subtract_masked())
        self.add("ripple", "Y += r25, signed", passes.ripple())
        self.add("distance", "X = |Y - Z|; the sign's mask in r25", passes.distance())

    def _leaf(self, name: str, about: str, block: Block, result: rows.Number) -> None:
        block.repoint("Z", "pop r31", "pop r30")
        block.store_all("Z", result)
        self.add(
            f"{name}{LEAF}", about, ["push r26", "push r27", *self.workspace.lines(block), "ret"]
        )

    def add_leaves(self) -> None:
        x, y = bytes_at("Y", LEAF), bytes_at("Z", LEAF)
        self._leaf("mul", "X = Y Z", block := Block(), products.product(block, x, y))
        self._leaf("sqr", "X = Y^2", block := Block(), products.square(block, x))
        places = [byte.home for byte in x]
        _, high = products.montgomery(block := Block(), x, y, Byte(self.inverse), places)
        self._leaf("redc", "X = (Y + q Z) / R, and Y = q", block, list(high))
        difference, sign = rows.distance(block := Block(), x, y)
        block.store_all("X+", difference)
        block.keep(Byte(register=CARRY), sign)
        lines = [*self.workspace.lines(block, range(3, 26)), "ret"]
        self.add(f"distance{LEAF}", "X = |Y - Z|; the sign's mask in r25", lines)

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
            *(*keep, *self._distance(half, None, None, a + half)),
            *(f"push r{CARRY}", *self._distance(half, None, b + half, b)),
            *("pop r22", f"eor r22, r{CARRY}", f"sts {sign}, r22"),
            *three_products("mul", (out, a), (out + half, b)),
        ]
        square = [
            *(*keep_x, *keep_y, *self._distance(half, None, None, a + half)),
            *("ldi r22, 0xff", f"sts {sign}, r22", *three_products("sqr", (out, a))),
        ]
        combination = [
            *self.call("share", None, out + half, out + size, size=half),
            *(f"mov r22, r{CARRY}", f"lds r{MASK}, {sign}", f"mov r{CARRY}, r{MASK}"),
            *(f"neg r{CARRY}", *self.call("add_signed", middle, out + half, out, size=half)),
            f"sub r{CARRY}, r22",
            *self.call("add_signed", None, None, out + size + half, size=half),
            *(f"sub r{CARRY}, r22", f"add r{CARRY}, r{MASK}", *self.call("ripple", size=half)),
            "ret",
        ]
        reduction = [
            *(*keep, *self._reduce(half), *self.call(f"mul{half}", middle, a, b + half)),
            *(f"clr r{CARRY}", *self.call("add_two", out, a + half, middle, size=half)),
            *(f"sts {sign}, r{CARRY}", *self._reduce(half, middle, a + half, b)),
            *self.call(f"mul{half}", out, a + half, b + half),
            f"lds r{CARRY}, {sign}",
            *(*self.call("add_two", middle, out, middle + half, size=half), "ret"),
        ]
        self.add(f"mul{size}", "X = Y Z", product)
        self.add(f"sqr{size}", "X = Y^2", square)
        about = "Adds the outer products, and the middle one by its sign, to the centre of X."
        self.add(f"combine{size}", about, combination)
        about = "X = (Y + q Z) / R, and Y = q. The upper half, where Y is left, still lacks r25."
        self.add(f"redc{size}", about, reduction)

    def _reduce(self, size: int, *places: Place) -> list[str]:
        rest = self.call("ripple", size=size // 2) if size > LEAF else []
        return [*self.call(f"redc{size}", *places), *rest]

    def _distance(self, size: int, *places: Place | None) -> list[str]:
        if size == LEAF:
            return self.call(f"distance{size}", *places)
        return self.call("distance", *places, size=size)

    def add_functions(self, kind: str, size: int) -> None:
        prefix, half = f"{self.name}_{kind}", size // 2
        (x, keep_x), (t, keep_t), (m, keep_m) = (
            self.workspace.pointer(name, low) for name, low in (("x", 24), ("t", 22), ("m", 20))
        )
        keep = [*keep_x, *keep_t, *keep_m, f"sts {self.inverse}, r18"]
        reduction = [
            *(*self.call(f"redc{size}", x, t, m), f"mov r22, r{CARRY}"),
            *(*self.call("add", None, x, t + size, size=half), f"sub r22, r{CARRY}"),
            *(f"mov r{CARRY}, r22", *self.call("add_one", size=half), f"neg r{CARRY}"),
            *self.call("subtract_masked", None, x, m, size=size),
        ]
        product = [
            *("movw r26, r22", "movw r28, r24", "movw r30, r16", "cp r28, r30", "cpc r29, r31"),
            *("breq 1f", *self.call(f"mul{size}"), "rjmp 2f", "1:", *self.call(f"sqr{size}"), "2:"),
        ]
        arguments = "void *x, void *t, const void *m, uint8_t inverse"
        for name, more, lines in (
            ("reduction", "", reduction),
            ("product", ", const void *y", [*product, *reduction]),
        ):
            about = f"void {prefix}_{name}({arguments}{more})"
            self.parts.append(text.function(f"{prefix}_{name}", about, [*keep, *lines]))

    def add_combine(self) -> None:
        """Its factors and its carry, of five bytes, stay in registers from word to word. It must
        not spill, since it is also called after the workspace has been cleared."""
        f, g, carry = in_registers(20, 4), in_registers(14, 4), in_registers(8, 5)
        block = Block()
        columns, r, b = products.Columns(block), bytes_at("Y", 4), bytes_at("Z", 4)
        word = []
        for column in range(9):
            if column < len(carry):
                columns.add([carry[column]], 255)
            columns.add_column(f, r, column)
            columns.add_column(g, b, column)
            word.append(columns.take())
            if 0 <= (done := column - 3) < 4:  # that byte of r has had its last product
                block.store(f"Y+{done}", word[done])
        for kept, byte in zip(carry, word[4:], strict=True):
            block.keep(kept, byte)
        body = Allocation(block, registers=(*range(3, 8), 13, 18, 19, 24, 25, 27)).lines
        start = ["movw r28, r24", "movw r30, r18", "mov r26, r12", "clr r12"]
        loop = text.repeat([*body, "adiw r28, 4", "adiw r30, 4"], 26)
        label = f"{self.name}_combine"
        about = f"uint32_t {label}(r, f, b, g, words, c), as in rsa_kernels.h"
        self.parts.append(
            text.function(label, about, [*start, *loop, "movw r22, r8", "movw r24, r10"])
        )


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
The workspace is static: the caller holds its lock. A local routine takes addresses in X, Y and Z,
and keeps only r2, which is zero. Its name ends in the bytes of an operand; a pass takes them in
r24, in sixteens, and also keeps r22.
"""
    return text.assembly_file(generator, about, routines.workspace.text(), *routines.parts)
