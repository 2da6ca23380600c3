"""Welch's t from the sums of two classes, and the |t| above which it is a leak."""

import math
import statistics

import numpy as np
from numpy.typing import NDArray

from mupq.checks.t_test import THRESHOLD

Sums = NDArray[np.uint64]  # by sample: the sum over the traces, and the sum of the squares
Scores = NDArray[np.float32]

FALSE_ALARMS = 1e-5  # the chance of any in a whole run of sound code
SAMPLES_AT_ONCE = 1 << 16  # whose intermediate values stay in the cache


def threshold(tests: int, count: int) -> float:
    """For that many tests, with `count` traces in each class. Bonferroni's bound gives the normal
    quantile, and Wallace's formula widens it to Student's."""
    normal = statistics.NormalDist().inv_cdf(FALSE_ALARMS / 2 / max(tests, 1))
    freedom = 2 * count - 2
    student = math.sqrt(freedom * math.expm1(normal**2 / (freedom - 0.5)))
    return max(student, THRESHOLD)


def varies(sums: Sums, count: int) -> NDArray[np.bool_]:
    mean, rest = np.divmod(sums[:, 0], np.uint64(count))
    return np.asarray((rest != 0) | (sums[:, 1] != mean * sums[:, 0]))


def welch(fixed: Sums, random: Sums, count: int) -> Scores:
    """|t| for each sample. Where neither class varies, the variance is taken as if one trace
    differed by one bit, so that a few traces that happen to be equal prove nothing."""
    scores = np.empty(len(fixed), np.float32)
    for start in range(0, len(fixed), SAMPLES_AT_ONCE):
        part = slice(start, start + SAMPLES_AT_ONCE)
        (a, a_squares), (b, b_squares) = (sums[part].T.astype(float) for sums in (fixed, random))
        variances = (a_squares + b_squares - (a * a + b * b) / count) / (count - 1)
        scores[part] = np.abs(a - b) / np.sqrt(count * np.maximum(variances, 1 / count))
    return scores
