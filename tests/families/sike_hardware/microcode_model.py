"""Runs the core's ROM cycle by cycle on Python's integers, with its pipelines' delays."""

import functools
from array import array

from support import ROOT

from asmgen.sike_hardware.machine import PORT, Op

FOLDER = ROOT / "crypto_kem/sikep751/fpga"
R, P = 2**31 * 3**20, 2**372 * 3**239 - 1
PRODUCT_DELAY, SUM_DELAY = 18, 4  # from an issue to the first issue that may read the result
MODULI = (P | 2 * P << 1024).to_bytes(256, "little")
OPS = list(Op)


def from_digits(packed):
    return sum((packed >> 63 * k) % 2**63 * R**k for k in range(12))


@functools.cache
def memory_file(name):
    lines = (FOLDER / name).read_text().splitlines()
    return [int(line, 16) for line in lines if not line.startswith("//")]


def keccak_round(state, number):
    """FIPS 202, section 3.3."""

    def rotated(lane, by):
        return (lane << by % 64 | lane >> 64 - by % 64) % 2**64

    a = [int.from_bytes(state[8 * k : 8 * k + 8], "little") for k in range(25)]
    c = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
    a = [lane ^ c[(k - 1) % 5] ^ rotated(c[(k + 1) % 5], 1) for k, lane in enumerate(a)]
    b, x, y = a[:], 1, 0
    for t in range(24):
        b[y + 5 * ((2 * x + 3 * y) % 5)] = rotated(a[x + 5 * y], (t + 1) * (t + 2) // 2)
        x, y = y, (2 * x + 3 * y) % 5
    a = [b[k] ^ ~b[k // 5 * 5 + (k + 1) % 5] & b[k // 5 * 5 + (k + 2) % 5] for k in range(25)]
    register = 1
    for step in range(7 * number + 7):
        if step >= 7 * number:
            a[0] ^= (register & 1) << 2 ** (step % 7) - 1
        register = register << 1 ^ (register >> 7) * 0x171
    state[:] = b"".join(lane.to_bytes(8, "little") for lane in a)


@functools.cache
def trace(command):
    """The ROM's address in each cycle in which the core is busy. No data has a say in it."""
    rom, addresses, at = memory_file("sike_microcode.mem"), array("H"), command
    routine = caller = calls = 0
    while at:
        op, times, operand = rom[at] >> 27, rom[at] >> 16 & 0x7FF, rom[at] & 0xFFFF
        addresses.extend([at] * (times if op >= Op.WAIT else 1))
        if op == Op.CALL:
            routine, caller, calls = operand, at + 1, times
        calls -= op == Op.RETURN
        returned = routine if calls else caller
        at = operand if op in (Op.JUMP, Op.CALL) else returned if op == Op.RETURN else at + 1
    return addresses


class Bytes:
    """The operations that are not the field's."""

    def __init__(self):
        self.memory, self.state = bytearray(2048), bytearray(200)
        self.next = self.position = self.rounds = self.carry = self.borrow = self.key = 0
        self.differs = self.fits = self.swaps = self.last_bit = False

    def on_byte(self, op, operand, byte):
        """Gives the byte to leave in memory."""
        state, at = self.state, self.position
        if op == Op.ABSORB or (op == Op.ABSORB_IF and self.differs == operand):
            state[at] ^= byte
        elif op == Op.COMPARE:
            self.differs |= byte != state[at]
        elif op == Op.KEY:
            self.key = byte & operand
        elif op == Op.SCALE:
            self.carry, byte = divmod(self.carry + byte * R, 256)
        elif op in (Op.TRY, Op.REDUCE):
            difference = byte - MODULI[at] - self.borrow
            self.borrow = difference < 0
            byte = difference % 256 if op == Op.REDUCE and self.fits else byte
        return state[at] if op == Op.SQUEEZE else byte & operand if op == Op.MASK else byte

    def step(self, op, operand):
        if op >= Op.ABSORB:
            self.memory[self.next] = self.on_byte(op, operand, self.memory[self.next])
            self.next, self.position = self.next + 1, self.position + 1 & 255
        elif op == Op.SEEK:
            self.next = operand
        elif op == Op.POSITION:
            self.position, self.fits, self.borrow = operand, not self.borrow, 0
        elif op == Op.CLEAR:
            self.state, self.position = bytearray(200), 0
        elif op == Op.PERMUTE:
            keccak_round(self.state, self.rounds % 24)
            self.rounds, self.position = self.rounds + 1, 0
        elif op == Op.PAD:
            self.state[self.position] ^= operand
        elif op == Op.NEXT_BIT:
            self.swaps, self.last_bit = self.key & 1 != self.last_bit, self.key & 1
            self.key >>= 1


@functools.cache
def _work(command):
    """The words that do something. None may read early, or write together with another."""
    rom, ready, arrivals, words = memory_file("sike_microcode.mem"), [0] * 512, set(), []
    decoded = [(OPS[w >> 27], w >> 18 & 511, w >> 9 & 511, w & 511, w & 0xFFFF) for w in rom]
    for now, at in enumerate(trace(command)):
        op, target, a, b, _ = decoded[at]
        if Op.MULTIPLY <= op <= Op.DIGIT_OF:
            sources = () if op == Op.LOAD else (a,) if op == Op.DIGIT_OF else (a, b)
            assert all(ready[source] <= now for source in sources), at
        if Op.MULTIPLY <= op <= Op.LOAD:
            arrival = now + (PRODUCT_DELAY if op == Op.MULTIPLY else SUM_DELAY)
            assert arrival not in arrivals and arrival > ready[target], at
            arrivals.add(arrival)
            ready[target] = arrival
        if op >= Op.MULTIPLY and op != Op.WAIT:
            words.append(decoded[at])
    assert max(ready) <= now
    return words


def run(command, **given):
    """Gives every area of the port, and whether all other memory is left as at the start."""
    unit, start = Bytes(), [*map(from_digits, memory_file("sike_elements.mem"))]
    ram, modulus = start[:], 3 * P
    for name, content in given.items():
        unit.memory[PORT[name].address : PORT[name].address + len(content)] = content
    multiply, add, subtract, choose = Op.MULTIPLY, Op.ADD, Op.SUBTRACT, Op.CHOOSE
    for op, target, a, b, operand in _work(command):
        if op is multiply:
            ram[target] = ram[a] * ram[b] % modulus
        elif op is add:
            ram[target] = ram[a] + ram[b]
        elif op is subtract:
            ram[target] = ram[a] - ram[b]
        elif op is choose:
            ram[target] = ram[b if unit.swaps else a]
        elif op is Op.LOAD:
            ram[target] = int.from_bytes(unit.state[:7], "little")
        elif op is Op.DIGIT_OF:
            unit.carry = ram[a] % modulus // R**b % R
        else:
            unit.step(op, operand)
    areas = {n: bytes(unit.memory[one.address :][: one.size]) for n, one in PORT.items()}
    is_clean = (
        ram == start and not any(unit.state) and sum(unit.memory) == sum(map(sum, areas.values()))
    )
    return areas | {"is_clean": is_clean}
