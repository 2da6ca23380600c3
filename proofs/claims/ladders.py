"""A Montgomery ladder, one step at a time or as a loop over all bits."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from proofs import Claim, Proof, Value, claim


@dataclass(frozen=True)
class Ladder(ABC):
    name: str
    prime: int
    elements: ClassVar[int]  # of the state, of which a step changes four
    given_back: ClassVar[int]  # by the loop

    @property
    def words(self) -> int:
        return -(-self.prime.bit_length() // 32)

    @abstractmethod
    def step(self, p: Proof, state: Sequence[Value], bit: int, after: Sequence[Value]) -> None: ...

    def ladder_step(self) -> Claim:
        @claim(f"{self.name}_ladder_step", cases=(0, 1))
        def ladder_step(p: Proof, bit: int) -> None:
            state = [p.input("state", self.words) for _ in range(self.elements)]
            after = [p.output("state", self.words) for _ in range(4)]
            p.call("state", p.secret(bit))
            self.step(p, state, bit, after)

        return ladder_step

    def fused_ladder(self) -> Claim:
        bits, words = self.prime.bit_length(), self.words

        @claim(f"{self.name}_ladder_steps", cases=(0, 1))
        def ladder(p: Proof, bit: int) -> None:
            """A step for each bit of swaps, from the top down. The body finds its bit as a mask."""
            state = [p.input("state", words) for _ in range(self.elements)]
            outputs = [p.output("state", words) for _ in range(self.given_back)]
            swaps = p.input_fields("swaps", 1, 32 * words)[:bits]
            p.enter_loop("state", "swaps")
            for k, element in enumerate(state):
                p.equal(p.in_frame(4 * words * k, words), element)
            before, after = p.loop_body(0, self.elements, words, 6, 4, r2=p.secret(-bit))
            self.step(p, before, bit, after)
            p.turns([{"r2": -swap} for swap in reversed(swaps)])
            p.leave_loop()
            for output, element in zip(outputs, after, strict=False):
                p.equal(output, element)

        return ladder
