"""Runs generated code on the virtual board, from the state of an interpreter's machine."""

from bare_metal import SRAM1, Program

from asmgen.m4 import REGISTERS, Machine
from mupq.board.simulator import LR, PC, S0, SP, XPSR

DATA, SIZE = SRAM1, 1024
STACK = SRAM1 + 0x2000
NUMBERS = {f"r{k}": k for k in range(13)} | {"sp": SP, "lr": LR}
NUMBERS |= {f"s{k}": S0 + k for k in range(32)}
CORNERS = (0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0x8001, 0xFF80, 0xFFFF)


def word(rng):
    """Often one that overflows, saturates or carries."""
    halves = rng.choice(CORNERS) << 16 | rng.choice(CORNERS)
    return rng.choice([rng.getrandbits(32), halves, halves, rng.randrange(40), 0xFFFFFFFF])


def machine(rng, memory=SIZE, **registers):
    words = {name: word(rng) for name in (*REGISTERS, "s0", "s1", "s3")}
    state = Machine(words | {"sp": STACK} | registers, carry=rng.randrange(2), ge=rng.randrange(16))
    state.write(DATA, rng.randbytes(memory))
    return state


class Snippets(Program):
    """Each is straight-line code that starts on a word."""

    def __init__(self, snippets):
        parts = (
            f".balign 4\nsnippet{k}:\nmov.w r0, r0\n"
            + "\n".join(lines)
            + "\nmov.w r0, r0\nb.w done"
            for k, lines in enumerate(snippets)
        )
        super().__init__("fpu_on", "\n".join(parts))
        self.run_to("done")

    def execute(self, k, start):
        """The machine afterwards, and the cycles."""
        for name, value in start.registers.items():
            self.set_register(NUMBERS[name], value)
        self.set_register(XPSR, start.carry << 29 | 1 << 24 | start.ge << 16)
        size = sum(address < DATA + SIZE for address in start.memory)
        self.write(DATA, start.read(DATA, size))
        self.set_register(PC, self.label(f"snippet{k}"))
        before = self.cycles
        event = self.run(10**6)
        assert event.frames[0] == self.label("done"), event
        flags = self.register(XPSR)
        end = Machine({name: self.register(NUMBERS[name]) for name in start.registers})
        end.carry, end.ge = flags >> 29 & 1, flags >> 16 & 15
        end.write(DATA, self.read(DATA, size))
        return end, self.cycles - before
