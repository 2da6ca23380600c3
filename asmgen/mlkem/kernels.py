"""All of a parameter set's assembly, and the bounds from each kernel to the next."""

from asmgen.lattice import ntt, plantard, uniform
from asmgen.lattice.plantard import HALFWORD
from asmgen.m4 import Function
from asmgen.mlkem import codec, noise, products
from asmgen.mlkem.ring import RING, Q, Set

PLAN = (4, 3)
DECODED = 4095  # a secret key is not checked


Parts = list[Function | str]


def files(s: Set) -> dict[str, Parts]:
    def named(name: str) -> str:
        return f"{s.name}_{name}"

    def transform(name: str, bound: int) -> ntt.Transform:
        return ntt.Transform(named(name), "poly *f", RING, plantard.Arithmetic, PLAN, bound)

    forward = ntt.forward(transform("ntt", Q))

    def inverse(bound: int) -> Parts:
        """Of an inner product with that bound."""
        written = ntt.inverse(transform("inverse_ntt", bound))
        assert forward.bound + bound <= HALFWORD  # t = A s + e
        assert written.bound + Q + 2 <= HALFWORD  # with noise, and a message or v
        return written.parts

    whole = [
        products.inner_product(named("inner_product"), s.k, adds=False),
        products.inner_product(named("add_inner_product"), s.k, adds=True),
        *inverse(products.bound(s.k, DECODED, forward.bound)),
    ]
    pieces = [
        products.add_piece(named("add_piece")),
        *inverse(s.k * products.bound(1, DECODED, forward.bound)),
    ]
    shared = [
        *forward.parts,
        products.gammas(named("gammas")),
        uniform.sampler(named("sample_lanes"), Q, stride=12, size=2),
        noise.from_bytes(named("noise"))
        if s.eta1 == 3
        else noise.from_lanes(named("noise"), False),
        noise.from_lanes(named("add_noise"), adds=True),
        codec.encode(named("encode")),
        codec.decode(named("decode")),
        codec.compress(named("compress_u"), s.du),
        codec.compress(named("compress_v"), s.dv),
        codec.compress(named("compress_message"), 1),
        codec.decompress(named("decompress_u"), s.du, "="),
        codec.decompress(named("subtract_v"), s.dv, "-="),
        codec.decompress(named("add_message"), 1, "+="),
    ]
    return {"mlkem_m4.S": shared, "mlkem_whole_m4.S": whole, "mlkem_pieces_m4.S": pieces}
