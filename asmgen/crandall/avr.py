"""A curve's assembly for the AVR: the field, and the ladder and the addition as calls of it."""

from collections.abc import Iterable

from asmgen.avr import lookup, text
from asmgen.avr.text import Place, Workspace, call
from asmgen.crandall import avr_inversion
from asmgen.crandall.avr_field import Field
from asmgen.crandall.curves import Curve
from asmgen.curves import edwards, ladder
from asmgen.curves.calls import Calls, CallsWithSums
from asmgen.curves.comb import Shape

COMBS = {8: Shape(4, 5, 13), 12: Shape(6, 5, 13)}  # what fits beside the code, by words


class _Callers:
    """C functions that make calls. Their arguments point to rows of elements, and the one after
    those is the secret bit of a selection."""

    def __init__(self, curve: Curve, workspace: Workspace) -> None:
        self.name, self.size, self.workspace = curve.name, 4 * curve.words, workspace
        self.mask = workspace.reserve("mask", 1).symbol

    def function(self, name: str, contract: str, calls: Calls, *rows: Iterable[str]) -> str:
        label, lines = f"{self.name}_{name}", list[str]()
        places: dict[str, Place] = {
            t: self.workspace.reserve(t, self.size) for t in calls.local_places
        }
        for k, row in enumerate(rows):
            start, keep = self.workspace.pointer(f"argument{k}", 24 - 2 * k)
            places |= {element: start + at * self.size for at, element in enumerate(row)}
            lines += keep
        if calls.selects:
            bit = f"r{22 - 2 * len(rows)}"
            lines += [f"neg {bit}", f"sts {self.mask}, {bit}"]
        for one in calls.calls:
            routine, width = one.routine, len(one.results)
            lines.append(f"; {one}")
            for k in range(width):
                lines += call(
                    f"{self.name}_own_{routine}", *(places[p] for p in one.places[k::width])
                )
        return text.function(label, contract.format(label), lines)


def assembly(generator: str, curve: Curve) -> str:
    name, workspace = curve.name, Workspace(f"{curve.name}_workspace")
    field, callers = Field(curve, workspace), _Callers(curve, workspace)
    routines = {
        "mul": ("X = Y Z", field.multiply()),
        "sqr": ("X = Y^2", field.square()),
        "add": ("X = Y + Z", field.add()),
        "sub": ("X = Y - Z", field.add(minus=True)),
        "scale": (f"X = {max(curve.a24)} Y", field.scale(max(curve.a24))),
        "select": ("X = Y if the mask is set, and else Z", field.select(callers.mask)),
    }
    parts = [
        text.routine(f"{name}_own_{n}", about, lines) for n, (about, lines) in routines.items()
    ]
    for operation, operands in ("mul", "ab"), ("sqr", "a"), ("add", "ab"), ("sub", "ab"):
        label = f"{name}_fe_{operation}"
        about = f"void {label}(fe *c{''.join(f', const fe *{x}' for x in operands)})"
        parts.append(text.wrapper(label, about, f"{name}_own_{operation}", 1 + len(operands)))
    parts += avr_inversion.transform(curve), avr_inversion.constants(curve)
    xdh = ladder.xdh(curve.a24)
    parts.append(
        callers.function("ladder_step", ladder.STEP, xdh.as_calls(CallsWithSums()), xdh.state)
    )
    for operation, rows in ("double", [edwards.POINT]), ("add", [edwards.POINT, edwards.ADDEND]):
        calls, contract = edwards.as_calls(CallsWithSums(), operation), edwards.CONTRACTS[operation]
        parts.append(callers.function(operation, contract, calls, *rows))
    about = f"void {name}_read_entry(edwards_addend *q, const uint32_t *comb, uint32_t index)"
    parts.append(lookup.function(f"{name}_read_entry", about, 3 * field.size, in_flash=True))
    about = f"""
{curve.title}: arithmetic modulo p = 2^{curve.bits} - {curve.c}.
An element is {field.size} bytes that may hold any number. An output may be the same as an input.
No branch or address depends on a secret. The workspace is static: the caller holds its lock.
A local routine takes addresses in X, Y and Z, and keeps only r2, which is zero.
"""
    return text.assembly_file(generator, about, workspace.text(), *parts)
