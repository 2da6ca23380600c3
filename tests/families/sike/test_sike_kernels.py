"""Combs and ladder against affine arithmetic, and strategies against exhaustive search."""

import random

import pytest
from sike_numbers import SETS, m4, unpack_elements

from asmgen.sike import parameters, strategy


def multiples(name, side, scalar):
    """The x-coordinates that sike_start_kernel gives."""
    field, depth = parameters.SETS[name].field, 16
    kernel = bytearray(16 * field.n * depth)
    m4(name).call(f"sike_start_kernel{side}", kernel, scalar.to_bytes(48, "little"))
    used = kernel.rstrip(b"\0")  # the count comes last, and is the last byte that is not zero
    pairs = unpack_elements(field, kernel[: 16 * field.n * used[-1]])
    return [x / z for x, z in zip(pairs[::2], pairs[1::2], strict=True)]


@pytest.mark.slow
@pytest.mark.parametrize("side", [2, 3])
@pytest.mark.parametrize("name", SETS)
def test_combs_have_no_exceptional_scalars(name, side):
    each = parameters.SETS[name]
    (p, q), bits = (each.basis2, each.ea) if side == 2 else (each.basis3, each.scalar3_bits)
    # Those of order 2 and 4 among the multiples of Q are what Edwards formulas fail on.
    scalars = [0, 1, 2, -1, 1 << bits - 1, 1 << bits - 2, 3 << bits - 2, (1 << bits - 2) - 1]
    for scalar in [*scalars, random.Random(name).getrandbits(384)]:
        found = multiples(name, side, scalar % 2**384)
        assert found[0] == (p + scalar % 2**bits * q).x


def test_the_ladder_has_no_exceptional_scalars():
    """With 0 and -1, one of its ends is the neutral element."""
    each, board = parameters.SETS["p434"], m4("p434")
    (p, q), element = each.basis2, 8 * each.field.n
    curve, point = bytearray(3 * element + 4), bytearray(4 * element)
    board.call("sike_curve_start", curve)
    half = 1 << each.ea - 1
    for scalar in (0, 1, half - 1, half, 2 * half - 1, random.Random(0).getrandbits(each.ea)):
        k, basis = scalar.to_bytes(48, "little"), board.address("sike_basis2")
        board.call("sike_combination", point, basis, k, each.ea, bytes(curve))
        x, z, *_ = unpack_elements(each.field, point)
        assert x / z == (p + scalar * q).x


@pytest.mark.parametrize("name", SETS)
def test_key_generation_starts_with_the_strategys_multiples(name):
    each = parameters.SETS[name]
    heights = strategy.first_descent(list(m4(name).read("sike_next_height3")))
    found = multiples(name, 3, 5)
    generator = each.basis3[0] + 5 * each.basis3[1]
    assert len(found) > 5
    assert found == [(3 ** (each.eb - h) * generator).x for h in heights[: len(found)]]


def walk(steps, cost, choose):
    """The cost and depth of a chain, step by step as sike_chain.c walks it, for every sequence of
    choices that `choose` allows."""

    def go(heights, total, deepest):
        if not heights:
            yield total, deepest
        elif heights[-1] > 1:
            for low in choose(heights[-1]):
                yield from go([*heights, low], total, max(deepest, len(heights) + 1))
        else:
            rest = [height - 1 for height in heights[:-1]]
            descent = cost.descent(rest[-1]) if rest else 0
            yield from go(rest, total + len(rest) * cost.push + descent, deepest)

    return list(go([steps], 0, 1))


@pytest.mark.parametrize("seed", range(10))
def test_strategies_are_optimal(seed):
    rng = random.Random(seed)
    push, normalised, *others = (rng.randrange(5, most) for most in (40, 20, 30, 30))
    cost = strategy.Costs(push, 20, normalised, *others)
    table = strategy.next_heights(9, cost)
    [(total, depth)] = walk(9, cost, lambda height: [table[height]])
    assert total == min(walk(9, cost, lambda height: range(1, height)))[0]
    assert depth == strategy.depth(table)


def test_a_strategy_can_be_held_to_a_depth():
    cost = strategy.Costs(10, 20, 20, 0)
    best = strategy.next_heights(30, cost)
    assert strategy.next_heights_within(30, cost, strategy.depth(best)) == best
    table = strategy.next_heights_within(30, cost, strategy.depth(best) - 1)
    [(_, depth)] = walk(30, cost, lambda height: [table[height]])
    assert depth == strategy.depth(best) - 1
    with pytest.raises(ValueError, match="no strategy"):
        strategy.next_heights_within(30, cost, 1)
