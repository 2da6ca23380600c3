"""Both samplers: their exact distributions, their rare paths, and their samples."""

import math
import random
from fractions import Fraction
from itertools import pairwise, zip_longest

import numpy as np
import pytest
import support
from rlwe_firmware import firmware, numbers, scripted, seeded
from rlwe_model import RINGS, SCHEMES, Scheme, bytes_of

from mupq.board import Library

DISTANCE = Fraction(1, 2**90)
rings = pytest.mark.parametrize("ring", RINGS, ids=str)
schemes = pytest.mark.parametrize("scheme", SCHEMES, ids=str)
implementations = pytest.mark.parametrize("implementation", ["ref", "m4"])


def table(board, name, kind):
    return np.frombuffer(board.read(name), kind).tolist()


def distance(drawn, due):
    assert sum(drawn) == 1
    return sum(abs(a - b) for a, b in zip_longest(drawn, due, fillvalue=0)) / 2


@rings
def test_exact_distribution_of_knuth_yao(ring):
    board = firmware(Scheme(ring, False), "m4")
    first, second = table(board, "rlwe_first_levels", "<u4"), table(board, "rlwe_next_levels", "u1")
    matrix, starts = board.read("rlwe_matrix"), table(board, "rlwe_column_starts", "<u2")
    for plus, minus in zip(first[::2], first[1::2], strict=True):
        assert minus == (plus if plus >> 31 else -plus % 2**16), "the sign is not fair"

    drawn, walks = [Fraction(0)] * 64, []
    for end in first[::2]:
        for last in second[256 * (end - 2**31) :][:256] if end >> 31 else [end] * 256:
            if last < 64:
                drawn[last] += Fraction(1, 2**15)
            else:
                walks.append(last - 64)
    for level, (start, stop) in list(enumerate(pairwise(starts), 1))[15:]:
        column = int.from_bytes(matrix[start:stop], "little")
        leaves = [row for row in range(63, -1, -1) if column >> row & 1]
        walks = [2 * d + bit for d in walks for bit in (0, 1)]
        for d in (d for d in walks if d < len(leaves)):
            drawn[leaves[d]] += Fraction(1, 2**level)
        walks = [d - len(leaves) for d in walks if d >= len(leaves)]
    drawn[0] += Fraction(len(walks), 2**level)
    assert DISTANCE / 2**8 < distance(drawn, ring.magnitudes) < DISTANCE


def more_than(limit, trials, chance):
    ways = ((math.comb(trials, k), k) for k in range(limit + 1))
    return 1 - sum(count * chance**k * (1 - chance) ** (trials - k) for count, k in ways)


@rings
def test_exact_distribution_of_the_stages(ring):
    board = firmware(Scheme(ring, True), "m4")
    shares = []
    for name, bits in ("first", ring.first_bits), ("middle", 28), ("last", 63):
        edges = [
            0,
            *table(board, f"rlwe_{name}_thresholds", "<u8" if bits > 32 else "<u4"),
            2**bits,
        ]
        shares.append([Fraction(high - low, 2**bits) for low, high in pairwise(edges)])
        assert min(shares[-1]) >= 0
    (*first, first_defers), (*middle, middle_defers), drawn = shares
    for own, defers in (middle, middle_defers), (first, first_defers):
        drawn = [a + defers * b for a, b in zip_longest(own, drawn, fillvalue=0)]

    # Only a reserve that runs out makes the samples differ from independent ones of `drawn`.
    shortages = [
        more_than(32, 3 * ring.n, first_defers),
        more_than(3, 3 * ring.n, first_defers * middle_defers),
    ]
    assert max(shortages) < DISTANCE / 8
    assert DISTANCE / 2**8 < distance(drawn, ring.magnitudes) + sum(shortages) < DISTANCE


def path_to(ring, level, distance):
    """The 103 bits that lead to a node of the tree, and then on by zeros."""
    bits = []
    for above in range(level - 1, -1, -1):
        bits.insert(0, distance & 1)
        distance = distance // 2 + len(ring.leaves[above])
    assert distance < 2
    return [distance, *bits] + [0] * (102 - level)


@rings
@implementations
def test_knuth_yao_reaches_leaves_on_every_level(ring, implementation):
    """Random walks would never come this far."""
    board, generator = firmware(Scheme(ring, False), implementation), random.Random(1)
    walks = [(102, len(ring.leaves[102]), 0)]  # the first node that is no leaf
    for level, leaves in enumerate(ring.leaves):
        ends = {0, generator.randrange(len(leaves)), len(leaves) - 1} if leaves else ()
        walks += [(level, k, leaves[k]) for k in ends]
    for start in range(0, len(walks), 256):
        firsts, further, due = bytearray(256), b"", []
        for k, (level, node, magnitude) in enumerate(walks[start : start + 256]):
            path, sign = path_to(ring, level, node), generator.getrandbits(1)
            whole = np.packbits([*path[:7], sign, *path[7:]]).tobytes()
            firsts[k], further = whole[0], further + whole[1 : (level + 1) // 8 + 1]
            due.append(magnitude * (-1) ** sign)
        assert board.sample(1, scripted(firsts + further))[0, : len(due)].tolist() == due


def planes(lanes, bits):
    return bytes_of((np.array(lanes) >> np.arange(bits)[:, None] & 1).ravel())


def stream(ring, last, middle, first, generator):
    """The random bytes that give the stages these numbers, with random signs."""
    blocks = (planes(lanes, ring.first_bits) for lanes in np.reshape(first, (-1, 32)))
    head = b"".join(number.to_bytes(8, "little") for number in last) + planes(middle, 28)
    return head + b"".join(block + generator.randbytes(4) for block in blocks)


def assert_as_modelled(ring, implementation, data, count=1):
    scheme = Scheme(ring, True)
    samples = firmware(scheme, implementation).sample(count, scripted(data))
    assert (samples == scheme.sample(count, scripted(data))).all()
    return samples


@rings
@implementations
def test_first_stage_on_every_number(ring, implementation):
    generator, every = random.Random(2), list(range(2**ring.first_bits))
    generator.shuffle(every)
    for first in np.reshape(every, (-1, 2 * ring.n)):
        middle = [generator.getrandbits(28) for _ in range(32)]
        assert_as_modelled(ring, implementation, stream(ring, [0] * 3, middle, first, generator), 2)


@rings
@implementations
def test_reserves_at_every_threshold_and_in_any_lanes(ring, implementation):
    """From no deferral to more than either reserve holds."""
    generator, (firsts, middles, lasts), seen = random.Random(3), ring.thresholds, set()
    near_last = [min(t + side, 2**63 - 1) for t in lasts for side in (-1, 0)]
    near_middle = [t + side for t in middles[:-1] for side in (-1, 0)] + [middles[-1] - 1]
    flipped = [t ^ 1 << bit for t in middles for bit in range(28)]
    for turn in range(len(near_last)):
        last = [near_last[turn - k] + (generator.getrandbits(1) << 63) for k in (0, 30, 60)]
        middle = generator.sample(flipped if turn % 2 else near_middle, 32)
        for lane in generator.sample(range(32), 1 + turn % 5):
            middle[lane] = generator.choice([middles[-1], 2**28 - 1])
        first = [generator.randrange(firsts[-1]) for _ in range(ring.n)]
        spread = generator.choice([32, 64, ring.n])
        for lane in generator.sample(range(spread), min(generator.choice([9, 32, 40]), spread)):
            first[lane] = generator.randrange(firsts[-1], 2**ring.first_bits)
        data = stream(ring, last, middle, first, generator)
        seen |= set(abs(assert_as_modelled(ring, implementation, data)[0]).tolist())
    assert seen == set(range(ring.tail + 1))


@schemes
@implementations
def test_samples_equal_the_models(scheme, implementation):
    board = firmware(scheme, implementation)
    sources = [lambda: seeded(4), lambda: bytes, lambda: lambda size: b"\xff" * size]
    for count, source in zip((3, 2, 1), sources, strict=True):
        assert (board.sample(count, source()) == scheme.sample(count, source())).all()


def chi_square_score(samples, ring):
    """In standard deviations (Wilson and Hilferty). Each end bin expects ten samples or more."""
    tails = [float(sum(ring.magnitudes[k:]) / 2) * len(samples) for k in range(ring.tail)]
    edge = max(k for k, expected in enumerate(tails) if expected >= 10)
    side = [*(a - b for a, b in pairwise(tails[1 : edge + 1])), tails[edge]]
    due = np.array([*side[::-1], float(ring.magnitudes[0]) * len(samples), *side])
    seen = np.bincount(np.clip(samples, -edge, edge) + edge, minlength=len(due))
    mean, variance = ((seen - due) ** 2 / due).sum() / (2 * edge), 2 / (9 * 2 * edge)
    return (mean ** (1 / 3) - 1 + variance) / math.sqrt(variance)


@schemes
def test_chi_square_of_the_firmwares_samples(scheme):
    """From the board's own generator, which is seeded."""
    ring, board = scheme.ring, Library(support.image(f"crypto_kem/{scheme}/m4", "library"))
    buffers = [bytearray(6 * ring.n) for _ in range(2**18 // ring.n)]
    for buffer in buffers:
        board.call("rlwe_sample", buffer, 3)
    samples = numbers(b"".join(buffers))
    assert abs(chi_square_score(samples, ring)) < 3.5
    assert chi_square_score(samples, RINGS[ring is RINGS[0]]) > 20, "it passes the other width"
    for lag in 1, 2, 16, 32, ring.n:
        for x in samples, abs(samples):
            assert abs(np.corrcoef(x[lag:], x[:-lag])[0, 1]) * math.sqrt(len(x)) < 4
