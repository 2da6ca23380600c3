"""The ladder and the twisted Edwards formulas of every tuned folder, as polynomials. Their inputs
are at the ends of their ranges, which points of the curves would never reach."""

import random
from dataclasses import dataclass

import pytest
from avr_support import opened
from curve_models import CRANDALL
from scheme_support import words
from support import library

CURVES = {
    **{n: (c.p, abs(c.a * c.d[1]), abs(c.a * c.d[1] - c.d[0])) for n, c in CRANDALL.items()},
    "x448": (2**448 - 2**224 - 1, 39082, 1),
}
COMBED = [*(f"{name}/{kind}" for name in CRANDALL for kind in ("m4", "avr")), "x448/m4"]


@dataclass
class Folder:
    path: str

    def __post_init__(self):
        self.name, self.kind = self.path.split("/")
        self.p, self.above, self.below = CURVES[self.name]
        self.size, self.rng = -(-self.p.bit_length() // 32) * 4, random.Random(self.path)
        self.board = opened(self.path) if self.kind == "avr" else library(f"crypto_dh/{self.path}")
        self.turns = 40 if self.kind == "avr" else 300

    def call(self, function, *arguments):
        self.board.call(f"{self.name.replace('x448', 'curve448')}_{function}", *arguments)

    def elements(self, count):
        """Close to zero, to p or to the top of the words, or with long runs of ones and zeros."""
        rng, top = self.rng, 256**self.size
        for _ in range(count):
            small = rng.randint(-(most := rng.choice([2, 700, 2**20])), most)
            yield rng.choice([small, self.p + small, words(rng, self.size // 4)]) % top

    def packed(self, numbers, size=None):
        return bytearray(b"".join(n.to_bytes(size or self.size, "little") for n in numbers))

    def unpacked(self, content, size=None):
        size = size or self.size
        return [
            int.from_bytes(content[k : k + size], "little") for k in range(0, len(content), size)
        ]

    def residues(self, numbers):
        return [number % self.p for number in numbers]

    def step(self, state, bit):
        a, b, c, d, u = state
        x3, z3 = (d * a + c * b) ** 2, u * (d * a - c * b) ** 2
        aa, bb = (c * c, d * d) if bit else (a * a, b * b)
        x2, z2 = aa * bb * self.below, (aa - bb) * (self.below * bb + self.above * (aa - bb))
        return self.residues([x2 + z2, x2 - z2, x3 + z3, x3 - z3, u])


@pytest.mark.parametrize("path", [path for path in COMBED if path.endswith("m4")])
def test_the_fused_ladder_from_any_state(path):
    """Its first step meets the extremes, and a wrong word there would spoil the end."""
    folder = Folder(path)
    for _ in range(40):
        state = packed = list(folder.elements(5))
        swaps = folder.rng.getrandbits(folder.p.bit_length())
        for bit in f"{swaps:0{folder.p.bit_length()}b}":
            state = folder.step(state, int(bit))
        folder.call("ladder_steps", packed := folder.packed(packed), folder.packed([swaps]))
        assert folder.residues(folder.unpacked(packed))[:2] == state[:2]


@pytest.mark.parametrize(
    "path", [*(f"{n}/avr" for n in CRANDALL), "x25519/m4small", "x448/m4small", "nums256/ref"]
)
def test_one_step_of_the_ladder(path):
    folder = Folder(path)
    for turn in range(folder.turns):
        state, bit = list(folder.elements(5)), turn % 2
        high_half = [0] if folder.kind == "avr" else []
        folder.call("ladder_step", packed := folder.packed(state), *high_half, bit)
        assert folder.residues(folder.unpacked(packed)) == folder.step(state, bit)


@pytest.mark.parametrize(
    ("path", "name"),
    [*((p, n) for p in COMBED for n in ("double", "add")), ("x448/m4", "subtract")],
)
def test_the_group_law(path, name):
    folder = Folder(path)
    tops = [0, 1, 63] if folder.name == "x448" else [0]
    size, above = folder.size + (4 if any(tops) else 0), 256**folder.size
    for _ in range(folder.turns):
        x, y, z, h = (low + folder.rng.choice(tops) * above for low in folder.elements(4))
        e, plus, minus, product = folder.elements(4)
        point = folder.packed([x, y, z, e, h], size)
        folder.call(name, point, folder.packed([plus, minus, product]))
        if name == "double":
            e, f, g, h = -2 * x * y, 2 * z * z + x * x - y * y, x * x - y * y, x * x + y * y
        else:
            if name == "subtract":
                plus, minus, product = minus, plus, -product
            a, b, c = (y - x) * minus, (y + x) * plus, e * h * product
            e, f, g, h = b - a, z - c, z + c, b + a
        got = folder.unpacked(point, size)
        assert folder.residues(got) == folder.residues([e * f, g * h, f * g, e, h])
        assert max(got) < 64 * above and got[3] < above
