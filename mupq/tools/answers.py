"""Figures that the pages need besides the shipped results: of other platforms, clocks and calls."""

import sys
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from mupq import store, workbench
from mupq.catalog import Folder, targets
from mupq.errors import Failure
from mupq.platforms import registry
from mupq.records import Record
from mupq.report.results import Result, collect
from mupq.store import digests
from mupq.system import console, paths, process

FILE = Path("docs/tables/figures.jsonl")
TIMEOUT = 1200  # seconds for an operation
BUFFER = 1280  # bytes; they are zeros, which is as good as any input to constant-time code


class Question(msgspec.Struct, frozen=True, order=True, omit_defaults=True):
    folder: str  # its path from the top of the project
    platform: str
    mhz: int = 0  # zero: the platform's usual clock
    runs: int = 0  # zero: as scheme.toml says
    call: str = (
        ""  # a function and its arguments, with _ or _SIZE for a buffer; else the operations
    )


class Figures(msgspec.Struct, frozen=True, omit_defaults=True):
    """Counts are means, of cycles or else of instructions. Each table is by operation."""

    counts: dict[str, int] = {}
    multiplies: dict[str, int] = {}
    stacks: dict[str, int] = {}
    drawn: dict[str, int] = {}
    flash: int = 0  # linked
    own: int = 0  # the folder's own code and tables
    static: int = 0  # RAM
    area: dict[str, float] = {}


class Answer(msgspec.Struct, frozen=True):
    question: Question
    source_digest: str
    surroundings: str  # the digests of the common code and of the timing model
    figures: Figures


def figures_of(result: Result) -> Figures:
    operations, size = result.operations.items(), result.size
    counted = {name: o.mean_instructions for name, o in operations if o.mean_instructions}
    return Figures(
        {name: o.mean for name, o in operations if o.mean}
        or {name: both[0] for name, both in counted.items()},
        {name: both[1] for name, both in counted.items()},
        {name: o.stack for name, o in operations if o.stack is not None},
        {name: o.mean_drawn for name, o in operations if o.mean_drawn},
        *((size.linked or 0, size.text + size.data, size.data + size.bss) if size else (0, 0, 0)),
        area=msgspec.structs.asdict(result.area) if result.area else {},
    )


def stored(top: Path) -> dict[Question, Answer]:
    content = (top / FILE).read_bytes() if (top / FILE).exists() else b""
    return {a.question: a for a in msgspec.json.Decoder(Answer).decode_lines(content)}


def _digests(top: Path, question: Question) -> tuple[str, str]:
    target = targets.board(question.platform)
    model = registry.platforms()[question.platform].model_digest()
    return digests.source_digest(Folder(top / question.folder)), digests.common_digest(
        target
    ) + model


def _benchmark(folder: Path, question: Question) -> Record:
    command = [sys.executable, "-m", "mupq", "benchmarks", f"-p{question.platform}", str(folder)]
    command += [f"-i{question.runs or 'auto'}", f"--timeout={TIMEOUT}", "--nohashing"]
    command += [f"--clock={question.mhz}"] * bool(question.mhz)
    with tempfile.TemporaryDirectory(prefix="pkm4-figures-") as results:
        done = process.run([*command, f"--results={results}"], paths.PACKAGE.parent)
        if done.status != 0:
            raise Failure(done.text)
        (record,) = store.load(Path(results), lambda path, cause: console.note(f"{path}: {cause}"))
    return record


def _measured(top: Path, question: Question) -> Answer:
    folder, known = top / question.folder, _digests(top, question)
    if not question.call:
        return Answer(question, *known, figures_of(*collect([_benchmark(folder, question)])))
    function, *words = question.call.split()
    library = workbench.open_folder(folder, platform=question.platform, also=[function])
    arguments = (bytearray(int(w[1:] or BUFFER)) if w[0] == "_" else int(w) for w in words)
    return Answer(question, *known, Figures({function: library.call(function, *arguments).cycles}))


def update(top: Path, questions: Iterable[Question], jobs: int) -> Mapping[Question, Answer]:
    """Whatever was measured is kept, even if another measurement fails."""
    old, wanted = stored(top), sorted(set(questions))
    answers = {question: old[question] for question in wanted if question in old}
    stale = [
        q
        for q in wanted
        if q not in old or (old[q].source_digest, old[q].surroundings) != _digests(top, q)
    ]

    def measure(question: Question) -> None:
        console.say(f"Measuring {question.folder} on {question.platform} {question.call}".strip())
        answers[question] = _measured(top, question)

    try:
        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(measure, stale))
    finally:
        if wanted:
            kept = [answers[question] for question in sorted(answers)]
            store.write_whole(top / FILE, msgspec.json.Encoder().encode_lines(kept))
    return answers
