"""The area of a hardware core: Yosys finds it, and a file beside the folder keeps it."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import msgspec

from mupq import store
from mupq.catalog import Folder
from mupq.catalog.settings import LONGEST_TOML
from mupq.errors import Failure, Fatal
from mupq.records import Area
from mupq.system import paths, process

TOP, OLDEST_YOSYS, MOST_SECONDS = "core", (0, 60), 7200
# Modules are mapped one by one, and only then joined to find the longest path.
SCRIPT = f"""
synth_xilinx -family xc7 -top {TOP} -noiopad -noclkbuf -abc9
write_json mapped.json
flatten
hierarchy -top {TOP}
delete t:$scopeinfo
read_verilog -lib -specify -overwrite +/xilinx/cells_sim.v
tee -q -o paths.txt sta
"""
CELLS = {  # how much of each resource a cell takes, by a pattern for its type
    r"LUT[1-6]|INV|SRL.*|RAM(32|64)X1S": ("lut", 1),
    r"RAM(32|64)X1D|RAM128X1S": ("lut", 2),
    r"RAM(32|64)M|RAM128X1D|RAM256X1S": ("lut", 4),
    r"FD[CPRS]E.*": ("ff", 1),
    r"DSP48E1": ("dsp", 1),
    r"RAMB18E1": ("bram18", 1),
    r"RAMB36E1": ("bram18", 2),
}


class Module(msgspec.Struct, frozen=True):
    """All its instances together, with the modules inside them."""

    instances: int
    area: Area


class Report(msgspec.Struct, frozen=True):
    rtl_digest: str
    tool: str
    modules: dict[str, Module]
    logic_delay_ps: int  # of the slowest stage, without routing


def file_of(folder: Folder) -> Path:
    return folder.path.with_name(f"{folder.path.name}.area.json")


def _files(folder: Folder) -> list[Path]:
    return sorted(path for path in folder.path.iterdir() if path.suffix in (".sv", ".mem"))


def rtl_digest(folder: Folder) -> str:
    return paths.files_digest(folder.path, _files(folder))


def report(folder: Folder) -> Report | None:
    """None if there is none of this very RTL."""
    if not (file := file_of(folder)).exists():
        return None
    try:
        found = msgspec.json.decode(
            paths.text_of(paths.read_limited(file, LONGEST_TOML) or b""), type=Report
        )
    except msgspec.DecodeError as error:
        raise Failure(f"{file}: {error}; run `pkm4 area` to regenerate it") from None
    return found if found.rtl_digest == rtl_digest(folder) else None


def stored(folder: Folder) -> Area | None:
    return found.modules[TOP].area if (found := report(folder)) and TOP in found.modules else None


def _plain(name: str) -> str:
    """Without the parameters that Yosys adds to it."""
    return name.split("\\")[1] if name.startswith("$paramod") else name


def modules_of(contents: Mapping[str, Counter[str]]) -> dict[str, Module]:
    """Takes the number of cells of each type in each module."""
    totals, instances = dict[str, Counter[str]](), Counter[str]()

    def visit(kind: str, times: int, within: tuple[str, ...]) -> None:
        for pattern, (resource, amount) in CELLS.items():
            for name in within if re.fullmatch(pattern, kind) else ():
                totals[name][resource] += times * amount
        if kind in contents:
            if (name := _plain(kind)) not in within:
                within, instances[name] = (*within, name), instances[name] + times
                totals.setdefault(name, Counter())
            for inner, count in contents[kind].items():
                visit(inner, times * count, within)

    visit(TOP, 1, ())
    return {
        name: Module(instances[name], Area(n["lut"], n["ff"], n["dsp"], n["bram18"] / 2))
        for name, n in totals.items()
    }


def _tool() -> str:
    cure = "to install it from conda-forge, run: micromamba create -p DIR -c conda-forge yosys"
    said = process.run(["yosys", "-V"]).text if process.is_installed("yosys") else ""
    found = re.match(r"Yosys (\d+)\.(\d+)", said)
    if not found or (int(found[1]), int(found[2])) < OLDEST_YOSYS:
        raise Fatal("this needs Yosys {}.{} or later; {}".format(*OLDEST_YOSYS, cure))
    return found[0]


def synthesise(folder: Folder) -> tuple[Report, str]:
    """Stores the report. Gives it, and the slowest path as Yosys lists it."""
    tool, digest = _tool(), rtl_digest(folder)
    with tempfile.TemporaryDirectory(prefix="pkm4-") as name:
        work, sources = Path(name), []
        for file in _files(folder):
            copy = work / (paths.safe_name(file.stem) + file.suffix)
            copy.write_bytes(text := file.read_bytes())
            if file.suffix == ".sv":
                sources.append((not re.search(rb"(?m)^package ", text), copy.name))
        listed = " ".join(source for _, source in sorted(sources))
        (work / "script.ys").write_text(f"read_verilog -sv -defer {listed}\n{SCRIPT}")
        done = process.run(["yosys", "-q", "script.ys"], work, seconds=MOST_SECONDS)
        if done.status != 0:
            raise Failure(f"Yosys failed:\n{done.text[-2000:]}")
        mapped, path = (
            json.loads((work / "mapped.json").read_bytes()),
            (work / "paths.txt").read_text(),
        )
    contents = {
        name: Counter(cell["type"] for cell in module["cells"].values())
        for name, module in mapped["modules"].items()
        if not {"blackbox", "whitebox"} & module["attributes"].keys()
    }
    delay = re.search(r"Latest arrival time in .* is (\d+)", path)
    made = Report(digest, tool, modules_of(contents), int(delay[1]) if delay else 0)
    store.write_whole(file_of(folder), msgspec.json.format(msgspec.json.encode(made)) + b"\n")
    return made, path
