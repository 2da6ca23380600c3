"""The curves a x^2 + y^2 = 1 + d x^2 y^2, whose Montgomery form has u = (1 + y) / (1 - y)."""

from dataclasses import dataclass

from asmgen.curves.comb import Shape
from asmgen.curves.edwards import Negation
from asmgen.curves.groups import Edwards


@dataclass(frozen=True)
class Curve:
    name: str
    title: str
    status: str  # for its header
    bits: int
    c: int
    a: int
    d: tuple[int, int]  # as a fraction
    order: int  # of the base point
    base: tuple[int, int]
    cleared: int  # low bits of a scalar
    combs: Shape
    ignores_top_bit: bool = False  # of a public key

    @property
    def p(self) -> int:
        return (1 << self.bits) - self.c

    @property
    def words(self) -> int:
        return -(-self.bits // 32)

    @property
    def wrap(self) -> int:
        """2^(32 words) modulo p."""
        return self.c << 32 * self.words - self.bits

    @property
    def point(self) -> Edwards:
        return Edwards(self.p, self.a, self.d[0] * pow(self.d[1], -1, self.p), *self.base)

    @property
    def negation(self) -> Negation:
        return Negation(at=0, amount=self.wrap - 1)

    @property
    def a24(self) -> tuple[int, int]:
        """(A + 2) / 4 = a / (a - d), as a fraction. One of its two parts is 1."""
        above, below = self.d
        return abs(self.a * below), abs(self.a * below - above)


CURVES = (
    Curve(
        "x25519",
        "X25519",
        "X25519 key exchange (RFC 7748).",
        bits=255,
        c=19,
        a=-1,
        d=(-121665, 121666),
        order=2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED,
        base=(
            0x216936D3CD6E53FEC0A4E231FDD6DC5C692CC7609525A7B2C9562D608F25D51A,
            0x6666666666666666666666666666666666666666666666666666666666666658,
        ),
        cleared=3,
        combs=Shape(8, 4, 8),
        ignores_top_bit=True,
    ),
    Curve(
        "nums256",
        "NUMS256",
        "Key exchange on the curve numsp256t1 of 2015. NOT A STANDARD: the format is pkm4's own.",
        bits=256,
        c=189,
        a=1,
        d=(-15342, 1),
        order=2**254 + 0x41955AA52F59439B1A47B190EEDD4AF5,
        base=(
            0x8A7514FB6AEA237DCD1E3D5F69209BD60C398A0EE3083586A0DEC0902EED13DA,
            0x44D53E9FD9D925C7CE9665D9A64B8010715F61D810856ED32FA616E7798A89E6,
        ),
        cleared=2,
        combs=Shape(13, 5, 4),
    ),
    Curve(
        "ted379",
        "Ted379",
        "Key exchange on Ted37919. NOT A STANDARD: d is unconfirmed, and the generator is pkm4's.",
        bits=379,
        c=19,
        a=-1,
        d=(143305, 1),
        order=0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF753D798B1D68B9D18A3275D50226FC291D59B7A56D87475,
        base=(
            15,
            0x552ED17DC227956B9E15AFC306969DDE82BEB7E9EE4873F47DE8CBDE9E080078B05B22AE84DD2468CC69777C8FDF001,
        ),
        cleared=3,
        combs=Shape(7, 5, 11),
    ),
    Curve(
        "nums384",
        "NUMS384",
        "Key exchange on the curve numsp384t1 of 2015. NOT A STANDARD: the format is pkm4's own.",
        bits=384,
        c=317,
        a=1,
        d=(-11556, 1),
        order=0x3FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFE2471A1CB46BE1CF61E4555AAB35C87920B9DCC4E6A3897D,
        base=(
            0x61B111FB45A9266CC0B6A2129AE55DB5B30BF446E5BE4C005763FFA8F33163406FF292B16545941350D540E46C206BDE,
            0x82983E67B9A6EEB08738B1A423B10DD716AD8274F1425F56830F98F7F645964B0072B0F946EC48DC9D8D03E1F0729392,
        ),
        cleared=2,
        combs=Shape(7, 5, 11),
    ),
)
