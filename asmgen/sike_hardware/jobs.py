"""The generated files of the hardware core."""

from asmgen.sike_hardware import kem, machine
from asmgen.sike_hardware.conversion import TWICE_P
from asmgen.sike_hardware.machine import RADIX, SIKE, THREES, Op
from asmgen.text import NOTICE, Job, c_file

GENERATOR = "asmgen/sike_hardware"
HEAD = f"// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0\n// {NOTICE.format(GENERATOR)}\n"
COLUMN_BITS = 131  # a column has up to 34 products of digits below 1.08 R


def _package(rom_words: int) -> str:
    sizes = {
        "DIGIT": machine.DIGIT_BITS,
        "ELEMENT": machine.DIGITS * machine.DIGIT_BITS,
        "COLUMN": COLUMN_BITS,
        "MULTIPLIER_STAGES": machine.MULTIPLIER_STAGES,
        "ADDER_STAGES": machine.ADDER_STAGES,
        "ROM_WORDS": rom_words,
        "ROM_BITS": (rom_words - 1).bit_length(),
    }
    numbers = {
        "THREES": (32, THREES, "3^20"),
        "RADIX": (63, RADIX, "R = 3^20 2^31"),
        "RECIPROCAL": (68, 2**130 // RADIX, "2^130 / R"),
        "SHORT_RECIPROCAL": (12, 2**74 // RADIX, "2^74 / R"),
        "MODULI": (2048, SIKE.p | 2 * SIKE.p << 8 * TWICE_P, f"p, and from byte {TWICE_P} on 2 p"),
    }
    lines = [f"localparam int {name} = {value};" for name, value in sizes.items()]
    for name, (bits, value, meaning) in numbers.items():
        lines += [f"// {meaning}", f"localparam logic [{bits - 1}:0] {name} = {bits}'h{value:x};"]
    lines.append(f"// {GENERATOR}/machine.py says what each operation does.")
    lines += [f"localparam logic [4:0] {op.name} = {op.value};" for op in Op]
    body = "".join(f"  {line}\n" for line in lines)
    macro = "// A tool that does not find the .mem files by their names can be given their paths.\n"
    macro += "`ifndef DATA_FILE\n`define DATA_FILE(name) name\n`endif\n"
    return f"{HEAD}\n{macro}\npackage sike;\n{body}endpackage\n"


def _port() -> str:
    lines = [
        f"SIKE_{name.upper()} = {area.address:#05x}, SIKE_{name.upper()}_BYTES = {area.size},"
        for name, area in machine.PORT.items()
    ]
    lines.append(f"SIKE_CONTROL = {machine.CONTROL:#x},")
    lines += [f"SIKE_{name.upper()} = {k}," for k, name in enumerate(machine.COMMANDS, 1)]
    body = "".join(f"    {line}\n" for line in lines)
    about = "/* The core's addresses, and its commands. */"
    return c_file("asmgen", f"{about}\nenum {{\n{body}}};", guard="SIKE_PORT_H")


def generate() -> dict[str, str]:
    rom, constants = (program := kem.program()).rom(), program.names.constants
    elements = (machine.digits(constants.get(k, 0)) for k in range(machine.ELEMENTS))
    files = {
        "sike_port.h": _port(),
        "sike.sv": _package(len(rom)),
        "sike_microcode.mem": HEAD + "".join(f"{word:08x}\n" for word in rom),
        "sike_elements.mem": HEAD + "".join(f"{element:x}\n" for element in elements),
    }
    return {f"families/sike_hardware/generated/{name}": text for name, text in files.items()}


JOBS: dict[str, Job] = {"sike_hardware": generate}
