"""Synthesises a hardware core with Yosys, prints the area of each module, and saves the figures
for the benchmark tables."""

import argparse

from mupq import workbench
from mupq.errors import UsageError
from mupq.measure import area
from mupq.report import as_markdown
from mupq.report.table import Number, Rows, Section, Table
from mupq.system import console


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="scheme/implementation, or a path")
    parser.add_argument("-v", "--verbose", action="store_true", help="print the critical path")


def run(options: argparse.Namespace) -> int:
    if not any((folder := workbench.find(options.folder)).path.glob("*.sv")):
        raise UsageError(f"{folder} has no SystemVerilog")
    report, path = area.synthesise(folder)
    rows: Rows = [
        [
            name,
            *map(Number, (one.instances, one.area.lut, one.area.ff, one.area.dsp)),
            Number(one.area.bram36, 1),
        ]
        for name, one in report.modules.items()
    ]
    notes = [
        f"Cells of the Xilinx 7 series, from {report.tool}. A row includes the modules inside it.",
        f"The slowest stage has {report.logic_delay_ps / 1000:.2f} ns of logic, without routing.",
    ]
    table = Table(["Module", "Instances", "LUT", "FF", "DSP", "BRAM36"], rows, notes=notes)
    console.say(as_markdown.page([Section("Area", [table])]) + (path if options.verbose else ""))
    console.say(f"Wrote {area.file_of(folder)}")
    return 0
