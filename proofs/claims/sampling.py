"""Rejection sampling of the public matrix, from the lanes of a block of SHAKE128."""

from collections.abc import Callable
from dataclasses import dataclass

from proofs import Claim, Proof, Value, claim
from proofs.claims.hashes import input_lanes
from proofs.vectors import joined

TURNS, TURN_LANES = 7, 3  # of a block; the end is looked for only after each turn
Take = Callable[[Value, Value, Value], None]  # a candidate, its index, and whether it is accepted


@dataclass(frozen=True)
class Exit:
    turns: int  # for which there are lanes
    taken: int
    is_full: bool


def exits(turns: int) -> list[Exit]:
    """Every way out: the end is reached in one of the turns, or in none."""
    return [*(Exit(turns, taken, True) for taken in range(1, turns + 1)), Exit(turns, turns, False)]


@dataclass(frozen=True)
class Sampler:
    """Algorithm 7 of FIPS 203, and algorithm 30 of FIPS 204."""

    q: int
    stride: int  # bits from one candidate to the next
    bits: int  # of a coefficient in memory

    def candidates(self, p: Proof, turns: int) -> list[Value]:
        stream = joined(input_lanes(p, "lanes", TURN_LANES * turns))
        starts = range(0, stream.width, self.stride)
        return [p.number(stream.pick(range(k, k + self.q.bit_length()))) for k in starts]

    def sample(self, p: Proof, way: Exit, take: Take) -> tuple[Value, Value]:
        """Gives the index at the start, which is any, and the one at the end."""
        start = index = p.word("start", below=256)
        candidates, count = self.candidates(p, way.turns), 64 * TURN_LANES // self.stride
        for turn in range(way.taken):
            for candidate in candidates[turn * count :][:count]:
                take(candidate, index, accepted := candidate < self.q)
                index += accepted
            p.given(index > 255 if way.is_full and turn == way.taken - 1 else index < 256)
        return start, index

    def into_memory(self, function: str, turns: range) -> Claim:
        """Only the distance from `out` to `end` matters, so this holds for a piece as well."""

        @claim(function, cases=[way for count in turns for way in exits(count)])
        def rejection_sampling(p: Proof, way: Exit) -> None:
            def take(candidate: Value, index: Value, accepted: Value) -> None:
                p.equal(p.stores("out", index, self.bits, when=accepted), candidate)

            (start, end), size = self.sample(p, way, take), self.bits // 8
            out, lanes = p.address("out"), p.address("lanes")
            last = lanes + 8 * TURN_LANES * way.turns
            p.equal(p.call(out + start * size, out + 256 * size, lanes, last), out + end * size)
            p.equal(p.high_result(), lanes + 8 * TURN_LANES * way.taken)

        return rejection_sampling
