"""A curve's assembly for the AVR: the field, and the ladder and the addition as calls of it."""

from dataclasses import replace

from asmgen.avr import lookup, text
from asmgen.avr.text import Place, Workspace, call
from asmgen.crandall import avr_inversion
from asmgen.crandall.avr_field import Field
from asmgen.crandall.curves import Curve

COMBS = {256: (4, 13), 384: (6, 13)}  # and their spacing: what fits beside the code, by size


def with_its_combs(curve: Curve) -> Curve:
    combs, spacing = COMBS[32 * curve.words]
    return replace(curve, combs=combs, spacing=spacing)


class _Program:
    """Lines such as `x = mul a b`, on named elements."""

    def __init__(self, curve: Curve, workspace: Workspace) -> None:
        self.name, self.size, self.workspace = curve.name, 4 * curve.words, workspace
        self.mask = workspace.reserve("mask", 1).symbol
        self.places = {name: workspace.reserve(name, self.size) for name in ("v", "w")}

    def argument(self, name: str, low: int, elements: str = "") -> tuple[Place, list[str]]:
        place, lines = self.workspace.pointer(name, low)
        self.places |= {
            element: place + k * self.size for k, element in enumerate(elements.split())
        }
        return place, lines

    def lines(self, program: str) -> list[str]:
        lines = []
        for step in filter(None, map(str.strip, program.splitlines())):
            result, _, operation, *operands = step.partition(";")[0].split()
            places = (self.places[name] for name in (result, *operands))
            lines += [f"; {step.replace(';', ' --')}", *call(f"{self.name}_{operation}", *places)]
        return lines


def _ladder(curve: Curve, program: _Program) -> str:
    _, keep_state = program.argument("first", 24, "a b c d u")
    swaps, keep_swaps = program.argument("second", 22)
    left, count = program.workspace.reserve("left", 2).symbol, curve.bits
    has_fraction = curve.a24[1] != 1
    doubling = (
        "w = scale w\n v = mul v w ; AA BB, times the denominator of a24\n b = add a w"
        if has_fraction
        else "v = mul v w ; AA BB\n b = scale a\n b = add b w"
    )
    # A swap of the points only changes the sign of DA - CB, so the doubling alone selects.
    step = program.lines(f"""
        v = select a c
        w = select b d
        d = mul d a
        c = mul c b
        a = add d c
        b = sub d c
        a = sqr a ; (DA + CB)^2
        b = sqr b
        b = mul b u ; u (DA - CB)^2
        c = add a b
        d = sub a b
        v = sqr v
        w = sqr w
        a = sub v w ; E
        {doubling}
        w = mul b a ; E (BB + a24 E), likewise
        a = add v w
        b = sub v w""")
    mask = [
        *("sbiw r24, 1", f"sts {left}, r24", f"sts {left}+1, r25", "movw r22, r24"),
        *("lsr r23", "ror r22") * 3,
        *(*swaps.into(30), "add r30, r22", "adc r31, r23", "ld r22, Z"),
        *("andi r24, 7", "inc r24", *text.repeat(["lsr r22"], 24, 2)),
        *("sbc r22, r22", f"sts {program.mask}, r22"),
    ]
    more = [f"lds r24, {left}", f"lds r25, {left}+1", "sbiw r24, 0"]
    start = [*keep_state, *keep_swaps, f"ldi r24, lo8({count})", f"ldi r25, hi8({count})"]
    label = f"{curve.name}_ladder_steps"
    about = f"void {label}(ladder_state *state, const uint32_t swaps[FE_WORDS])"
    return text.function(label, about, [*start, *text.loop([*mask, *step, *more])])


def _add_entry(curve: Curve, program: _Program) -> str:
    _, keep_point = program.argument("first", 24, "x y z t")
    _, keep_entry = program.argument("second", 22, "sum difference product")
    # Negating the entry exchanges its sum with its difference, and F with G.
    steps = program.lines("""
        v = select difference sum
        w = sub y x
        v = mul v w ; A
        w = add y x
        x = select sum difference
        w = mul w x ; B
        x = sub w v ; E
        y = add w v ; H
        t = mul t product
        v = sub z t
        w = add z t
        t = mul x y
        z = select v w ; F
        x = mul x z
        z = select w v ; G
        y = mul y z
        z = mul v w""")
    label = f"{curve.name}_add_entry"
    about = f"void {label}(edwards_point *point, const comb_entry *entry, uint32_t subtract)"
    return text.function(
        label, about, [*keep_point, *keep_entry, f"sts {program.mask}, r18", *steps]
    )


def assembly(generator: str, curve: Curve) -> str:
    name, workspace = curve.name, Workspace(f"{curve.name}_workspace")
    field, program = Field(curve, workspace), _Program(curve, workspace)
    routines = {
        "mul": ("X = Y Z", field.multiply()),
        "sqr": ("X = Y^2", field.square()),
        "add": ("X = Y + Z", field.add()),
        "sub": ("X = Y - Z", field.add(minus=True)),
        "scale": (f"X = {max(curve.a24)} Y", field.scale(max(curve.a24))),
        "select": ("X = Y, or Z if the mask is set", field.select(program.mask)),
    }
    parts = [text.routine(f"{name}_{n}", about, lines) for n, (about, lines) in routines.items()]
    for operation, operands in ("mul", "ab"), ("sqr", "a"), ("add", "ab"), ("sub", "ab"):
        label = f"{name}_fe_{operation}"
        about = f"void {label}(fe *c{''.join(f', const fe *{x}' for x in operands)})"
        parts.append(text.wrapper(label, about, f"{name}_{operation}", 1 + len(operands)))
    about = f"void {name}_look_up(comb_entry *entry, const comb_table *table, uint32_t index)"
    parts += avr_inversion.transform(curve), avr_inversion.constants(curve)
    parts += _ladder(curve, program), _add_entry(curve, program)
    parts.append(lookup.function(f"{name}_look_up", about, 3 * field.size, in_flash=True))
    about = f"""
{curve.title}: arithmetic modulo p = 2^{curve.bits} - {curve.c}.
An element is {field.size} bytes that may hold any number. An output may be the same as an input.
No branch or address depends on a secret. The workspace is static: the caller holds its lock.
A local routine takes addresses in X, Y and Z, and keeps only r2, which is zero.
"""
    return text.assembly_file(generator, about, workspace.text(), *parts)
