"""Published cycle counts of real boards, beside those of the virtual ones.

Each chip keeps them in sim/chips/CHIP/calibration.csv, and docs/platforms/calibration.md's tables
are written from there."""

import csv
import io
import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from mupq import store
from mupq.board import Board, Stop, chips
from mupq.board.simulator import SLICE
from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.errors import Failure, UsageError
from mupq.system import process

PAGE = Path("docs/platforms/calibration.md")
SLOWEST = 20  # times the published cycles, after which an image is taken to hang
START_UP_CYCLES = 10**8


class Figure(msgspec.Struct, frozen=True):
    commit: str  # of the repository that the page names
    folder: str
    operation: str
    published: Annotated[int, msgspec.Meta(gt=0)]
    statistic: Literal["mean", "minimum"]  # of both sides' runs
    runs: Annotated[int, msgspec.Meta(ge=1)]  # on the virtual board, with RNG seeds from 0
    assembly_percent: int | Literal[""]  # of the cycles, in assembly files; empty if not known
    modelled: int

    @property
    def image(self) -> str:
        """As pqm4 names it, without the ending."""
        return f"{self.folder.replace('/', '_')}_speed"

    @property
    def error(self) -> float:
        return 100 * (self.modelled - self.published) / self.published

    @property
    def is_mostly_assembly(self) -> bool:
        return (self.assembly_percent or 0) > 50


def _file(target: Target) -> Path:
    return chips.chip(target.chip).folders[0] / "calibration.csv"


def load(target: Target) -> list[Figure]:
    if not _file(target).exists():
        raise UsageError(f"there are no published figures for the {target.title}")
    try:
        with _file(target).open(encoding="utf-8-sig", newline="") as file:
            return msgspec.convert(list(csv.DictReader(file)), list[Figure], strict=False)
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise Failure(f"the calibration of the {target.title} cannot be read: {error}") from None


def save(target: Target, figures: Iterable[Figure]) -> None:
    text = io.StringIO()
    rows = [Figure.__struct_fields__, *map(msgspec.structs.astuple, figures)]
    csv.writer(text, lineterminator="\n").writerows(rows)
    store.write_whole(_file(target), text.getvalue().encode())


def _counts(board: Board, figures: Sequence[Figure]) -> dict[str, int]:
    """The first that the image prints for each operation."""
    limit = START_UP_CYCLES + SLOWEST * max(10**9, sum(figure.published for figure in figures))
    text, stop = b"", Stop.RUNNING
    while stop == Stop.RUNNING and board.cycles < limit and b"ERROR" not in text:
        process.check_cancelled()
        stop = (event := board.run(SLICE)).stop
        text += board.take_serial()
        printed = re.findall(rb"(?m)^(\w+) cycles: *\r?\n(\d+)\r?\n", text)
        counts = {name.decode(): int(digits) for name, digits in reversed(printed)}
        is_over = re.search(rb"(?m)^[+#]\r?$", text)  # by then a wrong result has been reported
        if is_over and b"ERROR" not in text and all(f.operation in counts for f in figures):
            return counts
    cause = "it did not finish" if stop == Stop.RUNNING else event.describe()
    said = text[-200:].decode(errors="replace").strip()
    raise Failure(
        f"it did not print a valid count for every operation ({cause}); it last printed:\n{said}"
    )


def measured(target: Target, image: bytes, figures: Sequence[Figure]) -> list[Figure]:
    """The figures of one folder, with what its image takes now."""
    samples: dict[Figure, list[int]] = {figure: [] for figure in figures}
    for seed in range(max(figure.runs for figure in figures)):
        wanted = [figure for figure in figures if seed < figure.runs]
        counts = _counts(Board(image, seed, target.chip), wanted)
        for figure in wanted:
            samples[figure].append(counts[figure.operation])
    return [
        msgspec.structs.replace(
            figure, modelled=min(some) if figure.statistic == "minimum" else sum(some) // len(some)
        )
        for figure, some in samples.items()
    ]


def by_folder(figures: Iterable[Figure]) -> dict[str, list[Figure]]:
    groups: dict[str, list[Figure]] = {}
    for figure in figures:
        groups.setdefault(figure.folder, []).append(figure)
    return groups


def _rows(figures: Sequence[Figure]) -> list[str]:
    titles = ["Folder", "Commit", "Operations", "Published cycles", "In assembly, %", "Error, %"]
    rows = [titles]
    for folder, some in by_folder(figures).items():
        operations = (f.operation + (" (min)" if f.statistic == "minimum" else "") for f in some)
        lists = ((f"{f.published:,}", str(f.assembly_percent), f"{f.error:+z.2f}") for f in some)
        cells = map(" / ".join, (operations, *zip(*lists, strict=True)))
        rows.append([f"`{'/'.join(folder.split('/')[-2:])}`", some[0].commit, *cells])
    if not any(figure.assembly_percent for figure in figures):
        rows = [[*row[:4], row[5]] for row in rows]
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return [head, "|---|---|---|" + "--:|" * (len(rows[0]) - 3), *body]


def table(figures: Sequence[Figure]) -> str:
    """In Markdown, after a sentence that sums it up."""
    median = statistics.median(abs(figure.error) for figure in figures)
    summary = (
        f"Over these {len(figures)} operations of {len(by_folder(figures))} implementations, "
        f"**the median error is {median:.2f}%**."
    )
    if assembly := [abs(figure.error) for figure in figures if figure.is_mostly_assembly]:
        count, largest = len(assembly), max(assembly)
        summary += f"\nOn the {count} that are mostly assembly, the largest is {largest:.2f}%."
    return "\n".join([summary, "", *_rows(figures)])


def with_tables(page: str) -> str:
    """The page, with each board's table between the comments that name it."""

    def fill(found: re.Match[str]) -> str:
        return f"{found[1]}\n{table(load(targets.board(found[2])))}\n\n{found[3]}"

    return re.sub(r"(?s)(<!-- calibration of (\S+) -->\n).*?(<!-- end -->)", fill, page)


def write_page(top: Path) -> None:
    store.write_whole(top / PAGE, with_tables((top / PAGE).read_text("utf-8")).encode())
