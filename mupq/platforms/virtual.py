"""A board's virtual twin."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from mupq.board import Board, Event, Stop, binding, chips, labels
from mupq.board.simulator import SLICE, Debugger, Runner, no_debugger
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.errors import Failure
from mupq.platforms.base import Can, CycleSource, Platform, Session

CYCLES_A_SECOND = 200e6  # nominal, so that a run's effort is the same on every host


class Observer:
    """Watches a run without changing it."""

    def attach(self, board: Board, image: Image) -> None:
        """Called before the first instruction."""

    def at_breakpoint(self, board: Board, address: int) -> None:
        """Called before the instruction there."""


class CallObserver(Observer):
    """Watches each call of the API, between the trampoline's two readings of the cycle counter."""

    def attach(self, board: Board, image: Image) -> None:
        self.image, self.stops = image, dict[int, Callable[[Board], None]]()
        self.stop_at(board, "harness_clock_start", self.begin)
        self.stop_at(board, "harness_clock_stop", self.end)

    def stop_at(self, board: Board, label: str, action: Callable[[Board], None]) -> None:
        if symbol := self.image.symbols.get(label):
            self.stops[symbol.address] = action
            board.add_breakpoint(symbol.address)

    def at_breakpoint(self, board: Board, address: int) -> None:
        self.stops[address](board)

    def begin(self, board: Board) -> None: ...

    def end(self, board: Board) -> None: ...


class _Session(Session):
    def __init__(self, image: Image, job: Job, observer: Observer, target: Target) -> None:
        super().__init__()
        self.image, self.observer, self.unchecked_mhz = image, observer, job.clock_mhz
        labels.check_memories(image)
        self.board = Board(image.content, chip=target.chip)
        self.board.write(job.address_in(image), job.encode(target))
        # The limit follows the heap; until the start-up code has set it, it must not be noise.
        limit, floor = (image.symbols[n].address for n in ("hal_stack_limit", "__stack_floor"))
        self.board.write(limit, floor.to_bytes(4, "little")[: self.board.core.word_bytes])
        self.board.guard_stack(limit)
        observer.attach(self.board, image)
        self.event = self.board.run(0)
        self.run: Runner = self.board.run

    def read(self) -> bytes:
        if self.event.stop == Stop.BREAKPOINT:
            self.observer.at_breakpoint(self.board, self.event.frames[0])
        elif self.event.stop != Stop.RUNNING:  # the text from before the stop has been read
            raise Failure(f"{_cause(self.event)}\n{self.where()}")
        self.event = self.run(SLICE)
        if (text := self.board.take_serial()) and self.unchecked_mhz:
            labels.check(self.board, self.image, self.unchecked_mhz)
            self.unchecked_mhz = None
        return text

    def ran_from_ram(self) -> bool:
        return bool(self.board.conditions.ran_from_ram)

    def ran_out_of_heap(self) -> bool:
        flag = self.image.symbols.get("hal_heap_ran_out")
        return flag is not None and self.board.read(flag.address, 1) == b"\1"

    def effort(self) -> float:
        return self.board.cycles / CYCLES_A_SECOND

    def where(self) -> str:
        return self.image.where(self.event.frames)


def check_on_twin(image: Image, job: Job) -> None:
    """For a physical board: its virtual twin shows which clock the firmware really sets up."""
    if image.target.virtual and job.clock_mhz:
        session = _Session(image, job, Observer(), image.target)
        while session.event.stop == Stop.RUNNING and session.board.cycles < CYCLES_A_SECOND:
            if session.read():
                break


def _cause(event: Event) -> str:
    if event.stop == Stop.IDLE:
        return f"time limit: it would never return ({event.cause})"
    return event.describe()


class Virtual(Platform):
    def __init__(
        self,
        observer: Observer | None = None,
        target: Target | None = None,
        debugger: Debugger = no_debugger,
    ) -> None:
        target = target or targets.usual()
        super().__init__(target, target.platforms[0], Can.OBSERVE)
        self._observer, self._chip, self.debugger = observer or Observer(), target.chip, debugger
        self.title, self.description = f"virtual {target.title}", f"the virtual {target.title}"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        # Without wait states there is less to simulate.
        job = replace(job, clock_mhz=job.clock_mhz or self.target.benchmark_mhz)
        session = _Session(image, job, self._observer, self.target)
        with self.debugger(session.board, image) as session.run:
            yield session

    def cycle_source(self, clock_mhz: float) -> CycleSource:
        is_unchecked = self.target.wait_states(clock_mhz) or chips.chip(self._chip).is_estimated
        return "estimated" if is_unchecked else "modelled"

    def patience(self) -> float:
        return self.target.processor.longest_operation / CYCLES_A_SECOND

    def model_digest(self) -> str:
        return binding.model_digest(self._chip)
