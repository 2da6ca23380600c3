"""The four compressed parameter sets."""

import itertools
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from asmgen.sike import parameters as plain
from asmgen.sike.curve import Fp2, Point

LISTED_RHOS = 17


def conjugate(z: Fp2) -> Fp2:
    return z.of(z.re, -z.im)


@dataclass(frozen=True)
class Parameters(plain.Parameters):
    """`basis2` and `basis3` are those of the combs."""

    @cached_property
    def fixed(self) -> dict[str, Any]:
        return dict(tomllib.loads(Path(__file__).with_name("sets.toml").read_text())[self.name])

    @property
    def scalar3_bits(self) -> int:
        """Scalars are reduced modulo 3^eB here, not cut short."""
        return int(3**self.eb).bit_length()

    def _point(self, name: str, odd_y: bool = False) -> Point:
        real, imaginary = (int(part, 16) for part in self.fixed[name])
        point = Point.above(Fp2(self.p, 6), Fp2(self.p, real, imaginary))
        assert point
        return -point if odd_y else point

    @cached_property
    def basis2(self) -> plain.Basis:
        odd_p, odd_q = self.fixed["odd_y"]
        return self._point("p2", odd_p), self._point("q2", odd_q)

    @cached_property
    def conjugate_basis3(self) -> plain.Basis:
        """P3 and Q3 of the specification."""
        p = self._point("p3")
        return p, Point(p.a, (conjugate(p.x), conjugate(p.y)))

    @cached_property
    def basis3(self) -> plain.Basis:
        """P3 + Q3, which is real, and P3 - Q3, whose y is imaginary."""
        p, q = self.conjugate_basis3
        return p + q, p - q

    @property
    def prescribed_heights(self) -> list[int]:
        """The walk that decides the sign, as in asmgen/sike/strategy.py; 1 where it never comes."""
        split = dict(self.fixed["split"])
        return [height - split[height] if height in split else 1 for height in range(self.eb + 1)]

    def admissible_rhos(self, a_is_square: bool) -> list[int]:
        """1 + 2 rho^2 i is a square exactly when A is not."""
        p = self.p
        wanted = p - 1 if a_is_square else 1
        rhos = (r for r in itertools.count(1) if pow(1 + 4 * r**4, (p - 1) // 2, p) == wanted)
        return list(itertools.islice(rhos, LISTED_RHOS))


SETS = {name: Parameters(s.ea, s.eb, s.message_bytes) for name, s in plain.SETS.items()}
