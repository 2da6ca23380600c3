"""How many samples an operation's time needs."""

import math
import statistics
from collections.abc import Sequence

PRECISION = 0.02  # of the mean; also the spread above which time is said to vary
LEAST_SAMPLES = 10  # for a standard error to be believed
PROBES, PROBE_SECONDS = 32, 1  # the most that are spent to see whether time varies
BUDGET_SECONDS = 60
MOST_SAMPLES = 1_000_000


def varies(cycles: Sequence[int]) -> bool:
    return bool(cycles) and max(cycles) - min(cycles) > PRECISION * statistics.fmean(cycles)


def standard_error(cycles: Sequence[int]) -> float | None:
    """Of the mean."""
    if (count := len(cycles)) < 2:
        return None
    squares = count * sum(sample * sample for sample in cycles) - sum(cycles) ** 2
    return math.sqrt(squares / (count - 1)) / count


def is_settled(cycles: Sequence[int]) -> bool:
    if not varies(cycles):
        return True
    error = standard_error(cycles) or 0
    return len(cycles) >= LEAST_SAMPLES and error <= PRECISION * statistics.fmean(cycles)
