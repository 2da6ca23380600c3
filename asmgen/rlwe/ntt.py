"""Ring-LWE's transforms. `plan` says how many layers each pass merges, from layer 0 on."""

from collections.abc import Sequence

from asmgen.lattice import ntt, plantard
from asmgen.m4 import Function
from asmgen.rlwe import gaussian
from asmgen.rlwe.parameters import Ring


def position(index: int) -> int:
    """The last layer leaves the middle two of every four values swapped."""
    return index ^ 3 if index % 4 in (1, 2) else index


def forward_bound(ring: Ring) -> int:
    """Noise, with a message on top."""
    return ring.q // 2 + gaussian.tail(ring)


def inverse_bound(ring: Ring) -> int:
    return ring.q * 17 // 32


def _transform(name: str, ring: Ring, plan: Sequence[int], bound: int) -> ntt.Transform:
    return ntt.Transform(
        name, "rlwe_poly *x", ring, plantard.Arithmetic, plan, bound, has_spare_twiddles=True
    )


def forward(ring: Ring, plan: Sequence[int]) -> list[Function | str]:
    return ntt.forward(_transform("rlwe_ntt", ring, plan, forward_bound(ring))).parts


def inverse(ring: Ring, plan: Sequence[int]) -> list[Function | str]:
    return ntt.inverse(_transform("rlwe_inverse_ntt", ring, plan, inverse_bound(ring))).parts
