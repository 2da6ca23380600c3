"""Induction over a loop that is too long to unroll.

Its body runs once, on any state and with nothing else in sight but the registers that the claim
gives. The few instructions around the body, which count and choose, then run in every turn."""

from collections.abc import Mapping

from proofs.errors import Unproved
from proofs.machine import Machine
from proofs.memory import Word


class Loop:
    def __init__(self, machine: Machine) -> None:
        """Runs the function up to its one loop."""
        self._machine, self._lines = machine, machine.loop()
        self._start, self._branch = self._lines[0].address, self._lines[-1]
        self._has_turned = False
        machine.run_to(self._start)
        machine.forget_scratch()

    def turn(self) -> None:
        self._machine.run_to(self._branch.address)
        self._machine.step()
        self._has_turned = True

    def leave(self) -> None:
        """A claim about one turn alone goes on after the loop, whatever its count."""
        if self._has_turned and self._machine.pc == self._start:
            self._machine.pc = self._branch.address + self._branch.size

    def body(self, state: Mapping[int, Word], head: int, tail: int, **given: Word) -> "Body":
        if not 0 <= head < len(self._lines) - tail < len(self._lines):
            raise Unproved("the loop's head and tail leave no body, or no branch")
        lines = range(self._lines[head].address, self._lines[-tail].address)
        return Body(self._machine, lines, state, given)

    def turn_with(self, body: "Body", is_last: bool) -> dict[str, Word]:
        """Gives what the body finds in the registers that it was given."""
        if self._machine.pc != self._start:
            raise Unproved("the loop has fewer turns than the claim", self._branch.address)
        found = body.pass_over()
        self.turn()
        if is_last and self._machine.pc == self._start:
            raise Unproved("the loop has more turns than the claim", self._branch.address)
        return found


class Body:
    """Until `put_back`, the state is out of the memory, so that only the body can use it."""

    def __init__(
        self, machine: Machine, lines: range, state: Mapping[int, Word], given: Mapping[str, Word]
    ) -> None:
        self._machine, self._lines, self._given, self._sp = machine, lines, given, machine.sp
        memory = machine.memory
        outside = machine.pc, machine.registers, memory.cells, memory.unset
        if not all(memory.holds(address, 4) for address in state):
            raise Unproved("the loop's state is not written before the loop")
        entry = {name: machine.unknown() for name in machine.registers} | dict(given)
        machine.pc, machine.registers = lines.start, dict(entry)
        memory.cells, memory.unset = dict(state), set()
        machine.flags.clear()
        while machine.pc != lines.stop:
            machine.step()
            if machine.sp > self._sp or (machine.pc == lines.stop and machine.sp != self._sp):
                raise Unproved("the loop's body moves SP", machine.pc)
        machine.flags.clear()
        self.after = {address: memory.cells[address] for address in state}
        self._spoiled = memory.cells.keys() - state.keys()
        self._clobbered = [name for name in entry if machine.registers[name] is not entry[name]]
        machine.pc, machine.registers, memory.cells, memory.unset = outside
        for address in state:
            del memory.cells[address]

    def _check_state(self) -> None:
        if not self.after.keys().isdisjoint(self._machine.memory.cells):
            raise Unproved("the loop writes to its state outside its body", self._machine.pc)

    def pass_over(self) -> dict[str, Word]:
        """Runs up to the body, and forgets all that the body changes."""
        machine = self._machine
        machine.run_to(self._lines.start)
        self._check_state()
        found = {name: machine.word(name) for name in self._given}
        if machine.sp != self._sp:
            raise Unproved("SP differs from turn to turn", machine.pc)
        for name, word in found.items():
            if word.is_secret and not self._given[name].is_secret:
                raise Unproved(f"the loop's body takes {name} for public", machine.pc)
        machine.registers |= {name: machine.unknown() for name in self._clobbered}
        machine.flags.clear()
        for address in self._spoiled:
            machine.memory.cells.pop(address, None)
        machine.pc = self._lines.stop
        return found

    def put_back(self) -> None:
        self._check_state()
        self._machine.memory.cells |= self.after
