"""The memory check: what a call touches, and whether what it uses has been written."""

import enum
import itertools
from collections.abc import Iterator

from mupq.board import Board
from mupq.board.simulator import Finding, Right
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog import Folder
from mupq.catalog.primitives import PRIMITIVES
from mupq.checks.verdict import Tally, Verdict, counted
from mupq.errors import Failure
from mupq.platforms.virtual import Observer
from mupq.rig import Rig

BUDGET_SECONDS = 0.25  # of an unwatched run, after which no further round is started
SHOWN_CALLERS, SHOWN_FINDINGS = 7, 20
BEFORE, BEHIND = 8, 128  # bytes within which a stray address is put down to a buffer
NULL_REACH = 1 << 16  # of an offset from a null pointer
READ_WRITE = Right.READ | Right.WRITE
# The C library reads strings by the word, and so past their end, which does no harm.
WORD_READERS = {"strlen", "strcmp", "strncmp", "strcpy", "strncpy", "strchr", "strcat", "memchr"}
TITLES = {
    "branch": "uninitialised data decides a branch",
    "address": "uninitialised data is used as an address",
    "output": "uninitialised data is stored in an output",
    "below the stack pointer": "data is used below the stack pointer",
}


class Note(enum.IntEnum):
    """common/harness/memory_notes.h"""

    INPUT = 0
    OUTPUT = 1
    IN_PLACE = 2
    RESULT = 3
    STATUS = 4
    CALL_ENDED = 5
    HEAP_RESET = 6
    ALLOCATOR = 7
    ALLOCATED = 8
    FREED = 9


BUFFER_RIGHTS = {
    Note.INPUT: Right.READ,
    Note.OUTPUT: READ_WRITE | Right.OUTPUT,
    Note.IN_PLACE: READ_WRITE | Right.OUTPUT,
}


class _Checker(Observer):
    def __init__(self) -> None:
        self.buffers: dict[range, str] = {}
        self.blocks: set[range] = set()
        self.freed: dict[int, range] = {}  # in this call, by their first address
        self.found: list[tuple[Finding, str]] = []  # each with what its address belongs to
        self.unwritten: dict[tuple[str, str], str] = {}
        self.in_call = self.status_is_unset = False

    def _span(self, start: str, end: str) -> range:
        return range(self.image.symbols[start].address, self.image.symbols[end].address)

    def attach(self, board: Board, image: Image) -> None:
        self.board, self.image = board, image
        board.check_memory(self._span("__common_text_start", "__common_text_end"))
        for start, end, rights in (
            ("hal_vector_table", "__flash_end", Right.READ),
            ("__constants_start", "__constants_end", Right.READ),
            ("__data_start", "__folder_data_end", READ_WRITE),
            ("__bss_start", "__folder_bss_end", READ_WRITE),
            ("__harness_data_start", "__harness_data_end", Right.TRUSTED),
            ("__harness_bss_start", "__bss_end", Right.TRUSTED),
        ):
            board.grant(self._span(start, end), rights)
        stops = {
            "memory_note": self._noted,
            "harness_clock_start": self._enter,
            "harness_clock_stop": self._leave,
        }
        self.stops = {image.symbols[name].address: action for name, action in stops.items()}
        for address in self.stops:
            board.add_breakpoint(address)

    def at_breakpoint(self, board: Board, address: int) -> None:
        self.stops[address]()

    def _enter(self) -> None:
        board, limit = self.board, self.image.symbols["hal_stack_limit"].address
        core = board.core
        free = range(board.pointer_at(limit), board.register(core.sp) + core.live_stack)
        board.grant(range(free.start, free.stop + core.stacked_arguments), Right.STACK)
        board.mark(free.start, len(free), True)
        board.mark_registers(core.unset_registers)
        self.in_call = True
        board.pause_check(False)

    def _leave(self) -> None:
        self.board.pause_check(True)
        status = self.board.core.argument_registers(0)
        self.in_call, self.status_is_unset = False, any(map(self.board.is_marked, status))
        self.board.mark_registers(())
        harness = self._span("__harness_bss_start", "__bss_end")
        self.board.mark(harness.start, len(harness), False)

    def _noted(self) -> None:
        board = self.board
        note, start, size, text = map(board.argument, range(4))
        start += board.core.data_base
        span = range(start, start + size)
        name = board.read(text, 16).partition(b"\0")[0].decode() if text else ""
        match Note(note):
            case Note.INPUT | Note.OUTPUT | Note.IN_PLACE as use:
                self.buffers[span] = name
                board.grant(span, BUFFER_RIGHTS[use])
                board.mark(start, size, use == Note.OUTPUT)
            case Note.RESULT if (offset := board.check_output(span)) is not None:
                output = next(n for s, n in self.buffers.items() if s.start == start)
                words = f"uninitialised output: {name} leaves byte {offset} of {output} unwritten"
                self.unwritten.setdefault((name, output), words)
            case Note.STATUS if self.status_is_unset:
                self.unwritten[name, ""] = f"uninitialised output: the return value of {name}"
            case Note.CALL_ENDED:
                self.collect()
                for buffer in self.buffers:
                    board.grant(buffer, Right.NONE)
                    board.mark(buffer.start, len(buffer), False)
                self.buffers, self.freed = {}, {}
            case Note.HEAP_RESET | Note.ALLOCATOR | Note.ALLOCATED | Note.FREED as change:
                self._heap_changes(change, span)

    def _heap_changes(self, note: Note, block: range) -> None:
        board = self.board
        self.collect()
        board.pause_check(note == Note.ALLOCATOR or not self.in_call)
        if note == Note.ALLOCATED and block:
            self.blocks.add(block)
            margins = range(block.start - 32, block.stop + 32)  # checked_heap.c's red zones
            board.grant(margins, Right.NONE)
            board.grant(block, READ_WRITE)
            board.mark(block.start, len(block), True)
        for gone in {Note.HEAP_RESET: list(self.blocks), Note.FREED: [block]}.get(note, []):
            self.blocks.discard(gone)
            self.freed[gone.start] = gone
            board.grant(gone, Right.NONE)
            board.mark(gone.start, len(gone), False)
        if note == Note.HEAP_RESET:
            self.freed = {}

    def _owner(self, address: int) -> str:
        named = itertools.chain(
            self.buffers.items(),
            ((block, "a heap block") for block in self.blocks),
            ((block, "a freed heap block") for block in self.freed.values()),
        )
        near = [(s, name) for s, name in named if s.start - BEFORE <= address < s.stop + BEHIND]
        if not near:  # it may have been aimed at any of them
            cause = ", through a null pointer" if address < NULL_REACH else ""
            return f"address {address:#010x}{cause}"
        span, name = min(near, key=lambda n: max(n[0].start - address, address - n[0].stop))
        return f"offset {address - span.start} of {name}, which has {len(span)} bytes"

    def collect(self) -> None:
        """While it is still known what lies where."""
        for finding in self.board.findings()[len(self.found) :]:
            has_place = finding.kind in ("output", "read outside", "write outside")
            self.found.append((finding, f" ({self._owner(finding.address)})" if has_place else ""))

    def findings(self) -> Iterator[str]:
        """One for each kind and source line, however often the compiler copied it."""
        self.collect()
        seen = set()
        for finding, owner in self.found:
            lines = self.image.backtrace(finding.frames)
            is_harmless = finding.kind == "division" or (
                lines[0].function in WORD_READERS and finding.kind in ("read outside", "branch")
            )
            key = (
                finding.kind,
                *(line.source or finding.frames[0] for line in lines[:1]),
                *lines[1:2],
            )
            if not is_harmless and key not in seen:
                seen.add(key)
                place = ", called from ".join(map(str, lines[: 1 + SHOWN_CALLERS]))
                yield f"{TITLES.get(finding.kind, finding.kind)}{owner} in {place}"
        yield from self.unwritten.values()


def check(rig: Rig, folder: Folder, rounds: int | None = None) -> Verdict:
    checker, ending, done = _Checker(), None, 0
    job = Job(rounds or PRIMITIVES[folder.primitive].test_rounds, ind_cca=folder.about().ind_cca)
    budget = float("inf") if rounds else BUDGET_SECONDS
    try:
        done = sum(1 for _ in rig.observed(checker, 10).rounds(folder, "memory", job, budget))
    except Failure as failure:
        if not hasattr(checker, "board"):
            raise
        ending = failure
    if findings := list(itertools.islice(checker.findings(), SHOWN_FINDINGS + 1)):
        lines = findings[:SHOWN_FINDINGS]
        lines += ["and more"] if len(findings) > SHOWN_FINDINGS else []
        lines += [f"and the run failed: {ending}"] if ending else []
        raise Failure("\n".join(["the memory check finds errors:", *lines]))
    if ending:
        raise ending
    return Tally(rounds or done, done).verdict(f"no memory error in {counted(done, 'round')}")
