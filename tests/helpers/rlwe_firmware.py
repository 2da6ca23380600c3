"""A folder on the virtual board, with a randombytes that the test chooses."""

import functools
import random

import numpy as np
import support

from mupq.board import Library
from mupq.board.simulator import LR, PC, Stop


class Firmware(Library):
    def __init__(self, scheme, implementation, **config):
        super().__init__(
            support.image(f"crypto_kem/{scheme}/{implementation}", "library", **config)
        )
        self.ring = scheme.ring
        self.status = 0  # what randombytes returns
        self._randombytes = self.address("PQCLEAN_randombytes") & ~1
        self.board.add_breakpoint(self._randombytes)
        self._run, self.board.run = self.board.run, self._serve

    def _serve(self, cycles):
        board = self.board
        while (event := self._run(cycles)).stop == Stop.BREAKPOINT:
            if board.register(PC) & ~1 != self._randombytes:
                break
            board.write(board.register(0), self._draw(board.register(1)))
            board.set_register(0, self.status % 2**32)
            board.set_register(PC, board.register(LR))
        return event

    def outputs(self, function, sizes, *inputs, draw=None, misalign=0):
        """Calls a function whose first arguments are outputs of these sizes."""
        self._draw = draw
        buffers = [bytearray(b"\xa5" * size) for size in sizes]
        self.outcome = self.call(function, *buffers, *inputs, misalign=misalign)
        return tuple(map(bytes, buffers))

    def output(self, function, size, *inputs, **options):
        return self.outputs(function, [size], *inputs, **options)[0]

    def in_place(self, function, poly, *inputs):
        self.call(function, buffer := bytearray(poly), *inputs)
        return bytes(buffer)

    def sample(self, count, draw):
        data = self.output("rlwe_sample", 2 * self.ring.n * count, count, draw=draw)
        return numbers(data).reshape(count, -1)


firmware = functools.cache(Firmware)


def halfwords(x):
    assert min(x) >= -(2**15) and max(x) < 2**15
    return np.array(x, "<i2").tobytes()


def numbers(data):
    return np.frombuffer(data, "<i2").astype(np.int64)


def seeded(seed):
    return random.Random(seed).randbytes


def scripted(data):
    """Gives these bytes, and then seeded ones."""
    rest, more = bytearray(data), seeded(0)

    def draw(size):
        rest.extend(more(max(size - len(rest), 0)))
        drawn = bytes(rest[:size])
        del rest[:size]
        return drawn

    return draw
