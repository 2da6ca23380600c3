import time
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from typing import Literal

from mupq.board.simulator import Debugger, no_debugger
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Target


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

    def where(self) -> str:
        """What it is executing, if that can be known."""
        return ""


class Platform(ABC):
    """One way to run a board's images."""

    name: str
    target: Target
    description: str
    parallel = True  # whether several images can run at once
    can_be_observed = False
    counts_instructions = False  # in place of cycles, from an emulator's log
    lossy = False  # whether serial text can be lost or damaged
    debugger: Debugger = staticmethod(no_debugger)  # only a virtual board can have one
    silence = ""  # what to check if no text comes

    @property
    def board(self) -> str:
        return self.target.name

    @abstractmethod
    def start(self, image: Image, job: Job) -> AbstractContextManager[Session]: ...

    def cycle_source(self, clock_mhz: int) -> Literal["measured", "modelled", "estimated", "none"]:
        return "none"

    def model_digest(self) -> str:
        return ""
