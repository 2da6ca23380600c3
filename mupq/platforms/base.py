import enum
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Literal

from mupq.board.simulator import Debugger, no_debugger
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Target

LogReader = Callable[[Image, Iterable[bytes]], None]
CycleSource = Literal["measured", "modelled", "estimated", "none"]


class Can(enum.Flag):
    """What a platform can do besides running an image."""

    NOTHING = 0
    CYCLES = enum.auto()  # count them
    MEMORY = enum.auto()  # measure stack and size
    OBSERVE = enum.auto()  # let an observer or a debugger watch the core
    TRACE = enum.auto()  # log the instructions that a call executes
    AREA = enum.auto()  # its folders are hardware, and it runs no others


@dataclass(frozen=True)
class Connection:
    """How to reach a physical board. What is None is found, or is the board's usual choice."""

    port: str | None = None
    probe: str | None = None
    flasher: str | None = None
    seconds: float = float("inf")


class Session(ABC):
    """A firmware that is running."""

    def __init__(self) -> None:
        self._started = time.monotonic()

    @abstractmethod
    def read(self) -> bytes:
        """More serial text, or b"" after a moment without any. Raises Failure if none can come."""

    def effort(self) -> float:
        """About how many seconds it has taken."""
        return time.monotonic() - self._started

    def ran_from_ram(self) -> bool:
        return False

    def ran_out_of_heap(self) -> bool:
        """Whether malloc was refused more memory, if that can be known."""
        return False

    def where(self) -> str:
        """What it is executing, if that can be known."""
        return ""


class Platform(ABC):
    """One way to run a board's images. Code above this package asks only what it can do."""

    parallel = True  # whether several images can run at once
    lossy = False  # whether serial text can be lost or damaged
    debugger: Debugger = staticmethod(no_debugger)  # only with Can.OBSERVE
    core = ""  # the type of the core that counts, where there may be several
    silence = ""  # what to check if no text comes

    def __init__(self, target: Target, name: str, abilities: Can = Can.NOTHING) -> None:
        self.target, self.name = target, name
        self.title, self.description = target.title, f"the {target.title}"
        self.abilities = abilities
        if target.clocks:
            self.abilities |= Can.CYCLES
        if target.ram:
            self.abilities |= Can.MEMORY

    def connect(self, connection: Connection) -> None:  # noqa: B027 (most need nothing)
        """Finds the hardware and the programs that it needs."""

    @abstractmethod
    def start(self, image: Image, job: Job) -> AbstractContextManager[Session]: ...

    def traced(self, read_log: LogReader) -> "Platform":
        """Only with Can.TRACE."""
        raise NotImplementedError

    def cycle_source(self, clock_mhz: float) -> CycleSource:
        return "measured" if Can.CYCLES in self.abilities else "none"

    def patience(self) -> float:
        """The effort of an operation that is as long as any that its processor is known to run."""
        mhz = self.target.benchmark_mhz
        return self.target.processor.longest_operation / (mhz * 1e6) if mhz else 0

    def model_digest(self) -> str:
        return ""
