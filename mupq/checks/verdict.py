"""What a check says when it has found nothing wrong, and the one place where it is held to all that
it was given."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from mupq.catalog import waivers
from mupq.errors import Failure


@dataclass(frozen=True)
class Verdict:
    words: str = ""  # a short first line, and then any details
    left_out: Counter[str] = field(default_factory=Counter)  # by the waiver that would excuse it

    def unexcused(self, waived: Collection[str]) -> list[str]:
        """A line for each part that keeps it from being a pass."""
        return [
            f"{waivers.WAIVERS[name].part} not checked: {count}{waivers.cure(name)}"
            for name, count in self.left_out.items()
            if name not in waived
        ]


def joined(verdicts: Iterable[Verdict]) -> Verdict:
    verdicts = list(verdicts)
    parts = [verdict.words.partition("\n") for verdict in verdicts if verdict.words]
    words = "; ".join(p[0] for p in parts) + "".join(p[1] + p[2] for p in parts)
    return Verdict(words, sum((verdict.left_out for verdict in verdicts), Counter()))


@dataclass
class Tally:
    """Each of the things that a check is given ends up checked, or left out for a named reason."""

    given: int
    checked: int = 0
    left_out: Counter[str] = field(default_factory=Counter)

    def verdict(self, words: str) -> Verdict:
        missing = self.left_out.total()
        if self.checked + missing != self.given:
            raise Failure(f"the run ended after {self.checked} of {self.given - missing} checks")
        first, newline, details = words.partition("\n")
        counted = f"{first}, {missing} not checked" if missing else first
        return Verdict(counted + newline + details, +self.left_out)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
