"""Known answers: the official ones by their digests, or those of a file."""

import contextlib
import functools
import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from mupq import store
from mupq.catalog import Folder, waivers
from mupq.checks import generators, official, rsp
from mupq.checks.verdict import Tally, Verdict
from mupq.errors import Failure
from mupq.rig import Rig
from mupq.rig.transcript import Round

OFFICIAL_RECORDS = 100
AT_ONCE = generators.AT_ONCE
NONE_KNOWN = "no known answers in scheme.toml or META.yml"
THE_FIRST = "the first known answer"
WAIVER = "other_answers"


def first_difference(ours: bytes, theirs: bytes, other: str) -> str:
    for at, (a, b) in enumerate(zip(ours, theirs, strict=False)):
        if a != b:
            return f"first differs at byte {at}: {a:02x}, where {other} has {b:02x}"
    return f"has {len(ours)} bytes, where {other} has {len(theirs)}"


def compare_rounds(rounds: Iterator[Round], compare: Callable[[int, Round, str], None]) -> int:
    """Also what a round had made before it failed, since a wrong value comes before its effect.
    `compare` takes the round's number, the round, and words to put after its own complaint.
    Gives the number of rounds."""
    number = 0
    while True:
        try:
            done = next(rounds, None)
        except Failure as failure:
            with contextlib.suppress(ValueError, IndexError):  # no CRC vouches for these lines
                compare(number, Round(list(failure.unfinished)), f"\nand later: {failure}")
            raise
        if done is None:
            return number
        compare(number, done, "")
        number += 1


def due_from(rig: Rig, folder: Folder, full: bool = False) -> official.Official | None:
    return None if WAIVER in rig.waived_for(folder) else official.find(folder, full)


def _mismatch(source: str, key: str, listed: str, found: str) -> Failure:
    where = f"`{key}` in {source}" if source == official.OWN_FILE else f"the digest of {source}"
    text = (
        f"the known answers differ from the official ones: {where} is\n"
        f"{listed}, and this folder gives\n{found}\n"
        "testvectors.py, or --kat with the scheme's .rsp file, shows which byte differs"
    )
    return Failure(text if source == official.OWN_FILE else text + waivers.cure(WAIVER))


def against_digests(
    rig: Rig,
    folder: Folder,
    full: bool,
    each: Callable[[Round], None] = lambda _: None,
    clock_mhz: float | None = None,
) -> Verdict:
    """Without `full`, the first answer is checked if there is one."""
    if WAIVER in rig.waived_for(folder):
        return Verdict()
    if not (known := due_from(rig, folder, full)):
        return Verdict(NONE_KNOWN, Counter({"no_digests": OFFICIAL_RECORDS} if full else {}))
    due, texts = known.digests, []
    count = OFFICIAL_RECORDS if due.all and (full or not due.first) else 1
    tally = Tally(OFFICIAL_RECORDS if full else count)
    tally.left_out["no_digests"] = tally.given - count
    for number, done in enumerate(generators.records(rig, folder, due.generator, count, clock_mhz)):
        each(done)
        texts.append(rsp.record_text(number, done.fields))
        key = "first" if number == 0 else "all" if number == OFFICIAL_RECORDS - 1 else ""
        if listed := getattr(due, key, None):
            found = hashlib.sha256("\n".join(texts).encode()).hexdigest()
            if found != listed:
                raise _mismatch(known.source, key, listed, found)
            tally.checked = len(texts)
    said = f"{count} known answers" if count > 1 else THE_FIRST
    return tally.verdict(said if known.source == official.OWN_FILE else f"{said} of {known.source}")


def _usual_generator(folder: Folder) -> str:
    known = official.find(folder)
    return (known.digests if known else folder.about().known_answers).generator


def write(rig: Rig, folder: Folder, path: Path, generator: str | None = None) -> str:
    """NIST's hundred records. Gives the lines for scheme.toml."""
    generator = generator or _usual_generator(folder)
    rounds = generators.records(rig, folder, generator, OFFICIAL_RECORDS)
    texts = [rsp.record_text(number, done.fields) for number, done in enumerate(rounds)]
    whole = "\n".join(texts)
    store.write_whole(path, f"# {folder.scheme}\n\n{whole}\n".encode())
    first, every = (hashlib.sha256(text.encode()).hexdigest() for text in (texts[0], whole))
    lines = [f"wrote {path}", "[known_answers]", f'first = "{first}"', f'all = "{every}"']
    if generator != "aes":
        lines.append(f'generator = "{generator}"')
    return "\n".join(lines)


def _compare(file: rsp.File, number: int, done: Round, then: str) -> None:
    record, fields = file.records[number], done.fields
    names = [name for name in rsp.FIELDS[file.primitive] if name in fields]
    resized = [n for n in names if n != "sm" and len(fields[n]) != len(record[n].value)]
    for name in resized or names:
        if fields[name] != (due := record[name].value):
            problem = first_difference(fields[name], due, "the file")
            if resized:
                problem = f"has {len(due)} bytes there and {len(fields[name])} in this scheme; "
                problem += "the file is for another scheme, or is cut short"
            place = f"{file.path}, line {record[name].line} (count = {record['count'].text})"
            raise Failure(f"{place}: {name} {problem}{then}")


def _run_file(rig: Rig, folder: Folder, file: rsp.File, generator: str) -> int:
    cases = [b"".join(r[n].value for n in ("seed", "msg") if n in r) for r in file.records]
    rounds = generators.records(rig, folder, generator, cases)
    return compare_rounds(rounds, functools.partial(_compare, file))


def against_file(rig: Rig, folder: Folder, file: rsp.File, generator: str | None = None) -> Verdict:
    if file.primitive != folder.primitive:
        place = f"{file.path}, line {file.records[0]['count'].line}"
        raise Failure(f"{place}: the file is for another scheme, a {file.primitive}")
    generator = generator or _usual_generator(folder)
    try:
        tally = Tally(len(file.records), _run_file(rig, folder, file, generator))
    except Failure as failure:
        if " first differs " not in str(failure):
            raise
        other = "aes" if generator == "shake256" else "shake256"
        try:
            _run_file(rig, folder, replace(file, records=file.records[:1]), other)
        except Failure:
            raise failure from None
        cure = f"the file was made with another generator; name it with --generator {other}"
        raise Failure(f"{failure}\n{cure}") from None
    return tally.verdict(f"{tally.checked} known answers of {file.path.name}")
