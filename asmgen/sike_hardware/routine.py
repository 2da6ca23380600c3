"""Straight-line arithmetic on named elements, and its list scheduling for the two pipelines."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from asmgen.sike_hardware.machine import ELEMENTS, Op, field_word, latency, word

FIRST_TEMPORARY = 192
# How far a node's place in the source counts against the length of the path that waits for it.
BIASES = 0, 0.1, 0.25, 0.5, 1, 2


class Names:
    """Addresses of the elements that outlive a routine, and the values of the constant ones."""

    def __init__(self) -> None:
        self.addresses: dict[str, int] = {}
        self.constants: dict[int, int] = {}  # by address

    def address(self, name: str) -> int:
        assert len(self.addresses) < FIRST_TEMPORARY
        return self.addresses.setdefault(name, len(self.addresses))

    def constant(self, number: int) -> int:
        self.constants[address := self.address(f"#{number}")] = number
        return address


@dataclass(eq=False)
class Fp:
    """An element as the routine finds it, or the result of an operation."""

    routine: "Routine"
    op: Op | None = None
    sources: tuple["Fp", ...] = ()
    address: int | None = None  # None for a temporary

    def __add__(self, other: "Fp") -> "Fp":
        return self.routine.apply(Op.ADD, self, other)

    def __sub__(self, other: "Fp") -> "Fp":
        return self.routine.apply(Op.SUBTRACT, self, other)

    def __mul__(self, other: "Fp") -> "Fp":
        return self.routine.apply(Op.MULTIPLY, self, other)


@dataclass
class Routine:
    names: Names
    nodes: list[Fp] = field(default_factory=list)

    def read(self, name: str) -> Fp:
        return Fp(self, address=self.names.address(name))

    def constant(self, number: int) -> Fp:
        return Fp(self, address=self.names.constant(number))

    def apply(self, op: Op, *sources: Fp) -> Fp:
        self.nodes.append(Fp(self, op, sources))
        return self.nodes[-1]

    def write(self, name: str, value: Fp) -> None:
        """Reads still give the old value."""
        if value.address is not None:
            value += self.constant(0)
        value.address = self.names.address(name)

    def _waits(self) -> dict[Fp, dict[Fp, int]]:
        """For each node: those that must be issued before it, and by how many cycles."""
        waits = {node: {s: latency(s.op) for s in node.sources if s.op} for node in self.nodes}
        writers = {node.address: node for node in self.nodes if node.address is not None}
        for node in self.nodes:
            for source in node.sources:
                if not source.op and (writer := writers.get(source.address or 0, node)) != node:
                    waits[writer].setdefault(node, 1)
        return waits

    def _issue_times(self, bias: float) -> dict[Fp, int]:
        waits, height = self._waits(), dict.fromkeys(self.nodes, 0)
        for node in reversed(self.nodes):
            for earlier, cycles in waits[node].items():
                height[earlier] = max(height[earlier], height[node] + cycles)
        rank = {node: height[node] + _latency(node) - bias * k for k, node in enumerate(self.nodes)}
        left, times, arrivals = sorted(self.nodes, key=lambda n: -rank[n]), dict[Fp, int](), set()
        for now in range(20 * len(left)):
            for node in left:
                is_ready = all(n in times and times[n] + c <= now for n, c in waits[node].items())
                if is_ready and now + _latency(node) not in arrivals:  # the RAM takes one write
                    times[node] = now
                    arrivals.add(now + _latency(node))
                    left.remove(node)
                    break
        assert not left, "two results each overwrite what the other needs"
        return times

    def _encoded(self, times: dict[Fp, int]) -> Iterator[int]:
        last_use = {source: node for node in times for source in node.sources}
        free, places, now = list(range(FIRST_TEMPORARY, ELEMENTS))[::-1], dict[Fp, int](), 0
        for node, time in times.items():
            yield from [word(Op.WAIT, times=time - now)] if time > now else []
            sources = [places[s] if s.address is None else s.address for s in node.sources]
            free += [places.pop(s) for s in node.sources if last_use[s] is node and s in places]
            if (target := node.address) is None:
                assert node in last_use, "a result is not used"
                target = places[node] = free.pop()
            assert node.op
            yield field_word(node.op, target, *sources)
            now = time + 1
        if (rest := _length(times) - 1 - now) > 0:
            yield word(Op.WAIT, times=rest)
        yield word(Op.RETURN)

    def scheduled(self) -> tuple[tuple[int, ...], int]:
        """Its words and its cycles. All its results can be read after its last word."""
        times = min(map(self._issue_times, BIASES), key=_length)
        return tuple(self._encoded(times)), _length(times)


def _latency(node: Fp) -> int:
    assert node.op
    return latency(node.op)


def _length(times: dict[Fp, int]) -> int:
    return max(time + _latency(node) for node, time in times.items())
