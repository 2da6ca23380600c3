"""The four parameter sets, and the bases that the specification derives from them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from asmgen.field.montgomery import Field
from asmgen.sike.curve import Fp2, Point

Basis = tuple[Point, Point]


@dataclass(frozen=True)
class Parameters:
    ea: int
    eb: int
    message_bytes: int

    @cached_property
    def p(self) -> int:
        return int(2**self.ea * 3**self.eb - 1)

    @property
    def name(self) -> str:
        return f"p{self.p.bit_length()}"

    @cached_property
    def field(self) -> Field:
        # Only these gain 1% by the FPU. With more words, p503 would lose 3% without one.
        return Field("sike", self.p, spare_words={"p503": 7, "p751": 16}.get(self.name, 0))

    @property
    def fp_bytes(self) -> int:
        return -(-self.p.bit_length() // 8)

    @property
    def scalar3_bits(self) -> int:
        return int(3**self.eb).bit_length() - 1

    def _first(self, imaginary: int, cofactor: int, wanted: Callable[[Point], bool]) -> Point:
        """The first wanted multiple of a point of the starting curve above c + imaginary i."""
        six = Fp2(self.p, 6)
        points = (Point.above(six, six.of(c, imaginary)) for c in itertools.count())
        return next(filter(wanted, (cofactor * point for point in points if point)))

    @cached_property
    def basis2(self) -> Basis:
        """Q lies above (0, 0) and P does not, so that no P + [k]Q does."""

        def above_origin(point: Point) -> bool | None:
            low = 2 ** (self.ea - 1) * point
            return not low.x if low.xy else None

        return (
            self._first(1, 3**self.eb, lambda point: above_origin(point) is False),
            self._first(1, 3**self.eb, lambda point: above_origin(point) is True),
        )

    @cached_property
    def basis3(self) -> Basis:
        """Both have x in Fp. P has y in Fp too, and Q has it in i Fp."""

        def full(point: Point) -> bool:
            return bool((3 ** (self.eb - 1) * point).xy)

        return (
            self._first(0, 2 ** (self.ea - 1), lambda point: full(point) and not point.y.im),
            self._first(0, 2 ** (self.ea - 1), lambda point: full(point) and not point.y.re),
        )


SETS = {
    parameters.name: parameters
    for parameters in (
        Parameters(216, 137, 16),
        Parameters(250, 159, 24),
        Parameters(305, 192, 24),
        Parameters(372, 239, 32),
    )
}
