"""Welch's t-test on cycle counts, for a fixed secret against random ones."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence

from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.catalog.primitives import OPERATIONS
from mupq.checks.verdict import Tally, Verdict
from mupq.errors import Leaks
from mupq.rig import Rig

THRESHOLD = 4.5  # the usual one: equal distributions pass it but for one time in 10^5


def welch(a: Sequence[int], b: Sequence[int]) -> float:
    """With no variance it is zero for equal counts, and infinite for unequal ones."""
    gap = (sum(a) * len(b) - sum(b) * len(a)) / (len(a) * len(b))
    error = math.sqrt(statistics.variance(a) / len(a) + statistics.variance(b) / len(b))
    return gap / error if error else math.copysign(math.inf, gap) if gap else 0.0


def check(rig: Rig, folder: Folder, count: int) -> Verdict:
    samples = defaultdict[str, list[int]](list)
    for done in rig.rounds(
        folder, "ttest", Job(count, clock_mhz=rig.platform.target.benchmark_mhz)
    ):
        for label, number in done.numbers.items():
            samples[label].append(number)
    timed = [numbers for label, numbers in samples.items() if label.endswith(" cycles")]
    lines, leaking = [], False
    for operation in OPERATIONS[folder.primitive]:
        if fixed := samples[f"{operation} fixed cycles"]:
            t = welch(fixed, varied := samples[f"{operation} random cycles"])
            means = f"{sum(fixed) / count:,.1f} cycles with fixed secrets, "
            means += f"{sum(varied) / count:,.1f} with random ones"
            lines.append(f"{operation}: t = {t:.2f} ({means})")
            leaking |= abs(t) > THRESHOLD
    if leaking:
        raise Leaks("\n".join([f"the t-test finds a leak, with |t| above {THRESHOLD}:", *lines]))
    tally = Tally(count, min(map(len, timed), default=0))
    return tally.verdict("\n".join([f"t-test on {count} pairs", *lines]))
