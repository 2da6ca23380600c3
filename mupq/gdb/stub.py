"""Answers GDB while a board stands still, and runs the board as GDB says."""

import re

from mupq.board import Board, Event, Stop, cores
from mupq.board.simulator import Watchpoint
from mupq.errors import Cancelled
from mupq.gdb import packets, registers

INTERRUPTED, TRAPPED, ABORTED, FAULTED = "T02", "T05", "T06", "T0b"  # GDB's signal numbers
WATCHES = {"2": ("watch", False, True), "3": ("rwatch", True, False), "4": ("awatch", True, True)}
FEATURES = f"PacketSize={packets.LONGEST:x};qXfer:features:read+"
FIXED_ANSWERS = {"qSupported": FEATURES, "qAttached": "1", "H": "OK"}
MONITOR_HELP = "monitor cycles: the cycles since reset, and since the last `monitor cycles`\n"


class Stub:
    def __init__(self, board: Board, link: packets.Link) -> None:
        self._board, self._link = board, link
        self._breakpoints: set[int] = set()
        self._watches: dict[Watchpoint, str] = {}
        self._reason = TRAPPED  # of the last stop
        self._is_stopped = True
        self._is_told = True  # of that stop; GDB asks for the first one
        self._steps = self._has_left = False
        self._has_faulted = False
        self._counted = board.cycles
        self._steps_over = isinstance(board.core, cores.CortexM4)  # after a watchpoint, as GDB does

    def run(self, cycles: int) -> Event:
        """Like Board.run. GDB's own breakpoints and watchpoints show as RUNNING."""
        self._serve()
        if self._has_left or not cycles:
            return self._board.run(cycles)
        event = self._step() if self._steps else self._board.run(cycles)
        self._has_faulted = event.stop in (Stop.FAULT, Stop.LOCKUP, Stop.STACK_OVERFLOW)
        is_ours = event.stop == Stop.BREAKPOINT and event.frames[0] in self._breakpoints
        if event.stop == Stop.WATCHPOINT:
            self._stop(f"{TRAPPED}{self._watch_at(event.address or 0)}:{event.address:x};")
        elif is_ours or self._steps:
            self._stop(TRAPPED)
        elif self._link.wants_a_stop():
            self._stop(INTERRUPTED)
        is_ours &= self._board.breakpoints[event.frames[0]] == 1
        is_hidden = is_ours or event.stop == Stop.WATCHPOINT
        return Event(Stop.RUNNING, "running", None, event.frames) if is_hidden else event

    def end(self, failure: str = "") -> None:
        """A failure stops in GDB first, so that the user can look round."""
        if failure and not self._has_left:
            self._link.print(failure)
            self._stop(FAULTED if self._has_faulted else ABORTED)
        self._serve()
        if not self._has_left:
            self._link.send(f"W{bool(failure):02x}")
            self._leave()

    def _step(self) -> Event:
        event = self._board.step()
        if event.stop == Stop.RUNNING and self._board.breakpoints[self._pc()]:
            return self._board.run(1)  # stops there at once, as a run would have
        return event

    def _pc(self) -> int:
        return self._board.register(self._board.core.pc)

    def _watch_at(self, address: int) -> str:
        return next(k for w, k in self._watches.items() if 0 <= address - w.address < w.size)

    def _stop(self, reason: str) -> None:
        self._reason, self._is_stopped, self._is_told = reason, True, False

    def _leave(self) -> None:
        while self._breakpoints:
            self._board.remove_breakpoint(self._breakpoints.pop())
        self._board.set_watchpoints([])
        self._has_left, self._is_stopped = True, False

    def _serve(self) -> None:
        while self._is_stopped:
            if not self._is_told:
                self._link.send(self._reason)
                self._is_told = True
            packet = self._link.receive()
            if packet is None or packet.startswith("D"):
                self._link.send("OK")
                self._leave()
            elif packet == "k":
                raise Cancelled
            elif packet.startswith(("s", "S")) and "watch" in self._reason and self._steps_over:
                self._stop(TRAPPED)  # GDB steps over the access, which is done already
            elif packet.startswith(("c", "C", "s", "S")):
                self._is_stopped, self._steps = False, packet[0] in "sS"
            else:
                try:
                    self._link.send(self._answer(packet))
                except (ValueError, IndexError, OverflowError):
                    self._link.send("E01")

    def _answer(self, packet: str) -> str:
        """Nothing, for a packet that is not supported."""
        board, kind, fields = self._board, packet[:1], re.split("[,:=;]", packet[1:])
        if kind == "?":
            return self._reason
        if kind == "g":
            return b"".join(registers.read(board, k) for k in range(len(registers.of(board)))).hex()
        if kind == "m":
            return board.read(int(fields[0], 16), min(int(fields[1], 16), packets.LONGEST)).hex()
        if kind == "P":
            registers.write(board, int(fields[0], 16), bytes.fromhex(fields[1]))
        elif kind == "M":
            board.write(int(fields[0], 16), bytes.fromhex(fields[2]))
        elif kind in ("Z", "z"):
            self._set_point(kind == "Z", fields[0], int(fields[1], 16), int(fields[2], 16))
        else:
            return self._query(packet)
        return "OK"

    def _set_point(self, is_added: bool, kind: str, address: int, size: int) -> None:
        if kind in WATCHES:
            name, reads, writes = WATCHES[kind]
            self._watches[point := Watchpoint(address, size, reads, writes)] = name
            if not is_added:
                del self._watches[point]
            self._board.set_watchpoints(list(self._watches))
        elif is_added and address not in self._breakpoints:
            self._board.add_breakpoint(address)
            self._breakpoints.add(address)
        elif not is_added and address in self._breakpoints:
            self._board.remove_breakpoint(address)
            self._breakpoints.remove(address)

    def _query(self, packet: str) -> str:
        if found := re.fullmatch(r"qXfer:features:read:target\.xml:(\w+),(\w+)", packet):
            rest, room = registers.description(self._board)[int(found[1], 16) :], int(found[2], 16)
            return ("m" if len(rest) > room else "l") + rest[:room]
        if packet.startswith("qRcmd,"):
            return self._monitor(bytes.fromhex(packet.partition(",")[2])).encode().hex()
        return next((text for start, text in FIXED_ANSWERS.items() if packet.startswith(start)), "")

    def _monitor(self, command: bytes) -> str:
        if command.strip() != b"cycles":
            return MONITOR_HELP
        before, self._counted = self._counted, self._board.cycles
        return f"{self._counted} cycles (+{self._counted - before})\n"
