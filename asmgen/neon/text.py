"""The form of an assembly file for Linux on either instruction set."""

from collections.abc import Iterable, Sequence

from asmgen.text import LICENCE, NOTICE, rows

ARMV7 = "    .syntax unified\n    .arm\n    .fpu neon\n"
NO_EXECUTABLE_STACK = '    .section .note.GNU-stack, "", %progbits\n'
AARCH64 = "    .arch armv8-a+crypto\n"


def function(name: str, contract: str, lines: Iterable[str]) -> str:
    notes = "".join(f"// {line}\n" for line in contract.strip().splitlines())
    body = "".join(f"{line}\n" if line.endswith(":") else f"    {line}\n" for line in lines)
    head = f'    .section .text.{name}, "ax"\n    .global {name}\n    .type {name}, %function\n'
    return f"{notes}{head}    .balign 16\n{name}:\n{body}    .size {name}, . - {name}\n"


def armv7_function(name: str, contract: str, lines: Sequence[str]) -> str:
    return function(name, contract, ["vpush {d8-d15}", *lines, "vpop {d8-d15}", "bx lr"])


def armv7_address(register: str, label: str) -> list[str]:
    """Relative to PC, so that the code runs at any address."""
    halves = ("movw", "lower"), ("movt", "upper")
    lines = [f"{name} {register}, #:{part}16:({label} - (2f + 8))" for name, part in halves]
    return [*lines, "2:", f"add {register}, pc, {register}"]


def halfwords(label: str, numbers: Sequence[int]) -> str:
    """In the section of whatever comes before."""
    data = rows(map(str, numbers), 8, "    .short ").replace(",\n", "\n")
    return f"    .balign 16\n{label}:\n{data}"


def file(generator: str, instruction_set: str, *parts: str) -> str:
    head = f"{LICENCE}// {NOTICE.format(generator)}\n\n{instruction_set}"
    return "\n".join([head, *parts, NO_EXECUTABLE_STACK])
