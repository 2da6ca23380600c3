"""Measures how fast the virtual board runs a folder: python -m mupq.tools.speed FOLDER."""

import argparse
import sys
import time
from pathlib import Path

from mupq.board.simulator import Board
from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog import Folder, targets
from mupq.catalog.targets import Target
from mupq.commands.options import seconds
from mupq.errors import Failure, Fatal, UsageError
from mupq.platforms.virtual import Observer, Virtual
from mupq.rig import Rig
from mupq.system import console


class _Stopwatch(Observer):
    """Counts only the cycles of the operations, since waits for the serial line are skipped."""

    def __init__(self, tracked: bool) -> None:
        self.tracked, self.cycles, self.seconds = tracked, 0, 0.0

    def attach(self, board: Board, image: Image) -> None:
        self.start = image.symbols["harness_clock_start"].address
        board.add_breakpoint(self.start)
        board.add_breakpoint(image.symbols["harness_clock_stop"].address)
        if self.tracked:
            board.track_secrets()

    def at_breakpoint(self, board: Board, address: int) -> None:
        if address == self.start:
            self.started = board.cycles, time.thread_time()
        else:
            self.cycles += board.cycles - self.started[0]
            self.seconds += time.thread_time() - self.started[1]


def measure(
    folder: Folder, clock_mhz: int, tracked: bool, duration: float, target: Target | None = None
) -> tuple[int, float]:
    """The cycles and the CPU seconds of whole rounds, until they have taken `duration`."""
    watch = _Stopwatch(tracked)
    platform = Virtual(watch, target)
    rig = Rig(platform, Builder(Config(platform.board)), timeout=3600)
    for _ in rig.rounds(folder, "secrets" if tracked else "speed", Job(10**6, clock_mhz=clock_mhz)):
        if watch.seconds >= duration:
            break
    return watch.cycles, watch.seconds


def main() -> int:
    parser = argparse.ArgumentParser("python -m mupq.tools.speed", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the folder's path")
    time_each = "the time to spend on each measurement (default: 3)"
    parser.add_argument("--seconds", type=seconds, default=3, help=time_each)
    virtual = [board.platforms[0] for board in targets.boards().values() if board.virtual]
    parser.add_argument(
        "-p", "--platform", choices=virtual, default=virtual[0], help="the virtual board"
    )
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    folder = Folder(options.folder.absolute())
    target = targets.board(options.platform)
    usual, *faster = (clock.mhz for clock in target.clocks)
    modes = {"plain": (usual, False), "tracking secrets": (usual, True)}
    modes |= {f"at {mhz} MHz": (mhz, False) for mhz in faster}
    try:
        for name, (clock_mhz, tracked) in modes.items():
            cycles, spent = measure(folder, clock_mhz, tracked, options.seconds, target)
            print(f"{name:17}{cycles / spent / 1e6:6.0f} M cycles a CPU-second", flush=True)
    except (Failure, Fatal, UsageError) as error:
        console.note(f"error: {error}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
