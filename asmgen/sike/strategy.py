"""Optimal strategies (De Feo, Jao and Plut), weighed with the cycles of the generated kernels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from asmgen.field.montgomery import Field


@dataclass(frozen=True)
class Costs:
    """Cycles to lower a point's height by one, in either of two ways."""

    push: int
    multiply: int
    multiply_normalised: int
    normalise: int
    prepare: int = 0  # what any descent needs first

    @property
    def normalise_from(self) -> int:
        """The least height whose descent repays normalising the curve."""
        return self.normalise // (self.multiply - self.multiply_normalised) + 2

    def descent(self, height: int) -> int:
        steps = height - 1
        cheaper = min(steps * self.multiply, self.normalise + steps * self.multiply_normalised)
        return self.prepare + cheaper if steps else 0


def costs(field: Field, cycles: Mapping[str, int]) -> tuple[Costs, Costs]:
    """Of the chains of degree 4 and 3. The counts are those of families/sike."""
    call = 8  # three arguments and a branch

    def weigh(**counts: int) -> int:
        return sum(count * (cycles[f"fp2_{name}"] + call) for name, count in counts.items())

    # Thirty division steps take about 540 cycles, and their matrix 46 a limb.
    bits = field.p.bit_length()
    inversion = (bits * 2304 // 30000 + 1) * (540 + 46 * (bits // 30 + 1))
    doubling = weigh(mul=2, mul_by=1, sqr=2, add_sub=1, add=1, sub=1)
    fours = Costs(
        push=weigh(mul=3, mul_by=3, sqr=2, add_sub=2, add=1, sub=1),
        multiply=2 * (doubling + weigh(mul_by=1)),
        multiply_normalised=2 * doubling,
        normalise=inversion + weigh(sqr=3, mul=1, sub=2),
        prepare=weigh(sqr=3, add=1, sub=1),
    )
    by_ratio = weigh(mul=2, mul_by=1, sqr=2, add_sub=2)
    threes = Costs(
        push=by_ratio + weigh(mul_by=1),
        multiply=2 * by_ratio + weigh(mul=2),
        multiply_normalised=2 * by_ratio,
        normalise=inversion + weigh(sqr=3, mul=5, prepare=2, add_sub=1, sub=1),
        prepare=weigh(add_sub=1, add=2, sub=1),
    )
    return fours, threes


def next_heights(steps: int, cost: Costs) -> list[int]:
    """For each height, that of the next multiple to set aside."""
    best = [0, 0]
    rest = [0, 0]  # the cost of a chain once its first descent is made
    for height in range(2, steps + 1):
        total, choice = min(
            (rest[low] + low * cost.push + cost.descent(height - low) + rest[height - low], low)
            for low in range(1, height)
        )
        rest.append(total)
        best.append(choice)
    return best


def next_heights_within(steps: int, cost: Costs, most_depth: int) -> list[int]:
    """A strategy that holds no more multiples than that. Dearer pushes favour shallower ones, and
    the first that is shallow enough costs little more than the optimum."""
    for percent in range(100, 300, 2):
        table = next_heights(steps, replace(cost, push=cost.push * percent // 100))
        if depth(table) <= most_depth:
            return table
    raise ValueError(f"no strategy for {steps} steps has a depth of {most_depth}")


def first_descent(next_height: list[int]) -> list[int]:
    """The heights of the multiples that are set aside before the first step."""
    heights = [len(next_height) - 1]
    while heights[-1] > 1:
        heights.append(next_height[heights[-1]])
    return heights


def depth(next_height: list[int]) -> int:
    """The most multiples that are held at once."""
    held = [0, 1]
    for height, low in list(enumerate(next_height))[2:]:
        held.append(max(1 + held[low], held[height - low]))
    return held[-1]
