"""Measures how fast the virtual board runs a folder: python -m mupq.tools.speed FOLDER."""

import argparse
import sys
import time
from pathlib import Path

from mupq import cli
from mupq.board.simulator import Board
from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog import Folder, targets
from mupq.catalog.targets import Target
from mupq.commands.options import add_virtual_board, seconds
from mupq.measure import profile
from mupq.platforms.virtual import CallObserver, Virtual
from mupq.rig import Rig


class _Stopwatch(CallObserver):
    """Counts only the cycles of the operations, since waits for the serial line are skipped."""

    def __init__(self, tracked: bool, profiled: bool) -> None:
        self.tracked, self.profiled, self.cycles, self.seconds = tracked, profiled, 0, 0.0

    def attach(self, board: Board, image: Image) -> None:
        super().attach(board, image)
        if self.tracked:
            board.track_secrets()

    def begin(self, board: Board) -> None:
        if self.profiled:
            profile.start(board, self.image)
        self.started = board.cycles, time.thread_time()

    def end(self, board: Board) -> None:
        self.cycles += board.cycles - self.started[0]
        self.seconds += time.thread_time() - self.started[1]


def measure(
    folder: Folder,
    clock_mhz: float,
    tracked: bool,
    duration: float,
    target: Target | None = None,
    profiled: bool = False,
) -> tuple[int, float]:
    """The cycles and the CPU seconds of whole rounds, until they have taken `duration`."""
    watch = _Stopwatch(tracked, profiled)
    platform = Virtual(watch, target)
    rig = Rig(platform, Builder(Config(platform.target.name)), timeout=3600)
    for _ in rig.rounds(folder, "secrets" if tracked else "speed", Job(10**6, clock_mhz=clock_mhz)):
        if watch.seconds >= duration:
            break
    return watch.cycles, watch.seconds


def main() -> int:
    parser = argparse.ArgumentParser("python -m mupq.tools.speed", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the folder's path")
    time_each = "the time to spend on each measurement (default: 3)"
    parser.add_argument("--seconds", type=seconds, default=3, help=time_each)
    add_virtual_board(parser)
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    folder = Folder(options.folder.absolute())
    target = targets.board(options.platform)
    usual, *faster = (clock.mhz for clock in target.clocks)
    modes = dict.fromkeys(("plain", "profiling", "tracking secrets"), usual)
    modes |= {f"at {mhz} MHz": mhz for mhz in faster}
    for name, clock_mhz in modes.items():
        tracked, profiled = name == "tracking secrets", name == "profiling"
        cycles, spent = measure(folder, clock_mhz, tracked, options.seconds, target, profiled)
        print(f"{name:17}{cycles / spent / 1e6:6.0f} M cycles a CPU-second", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(cli.status_of(main))
