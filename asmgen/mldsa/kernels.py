"""All of a parameter set's assembly, and the bounds from each kernel to the next."""

from asmgen.lattice import barrett, ntt, uniform
from asmgen.m4 import Function
from asmgen.mldsa import codec, products
from asmgen.mldsa.inverse import inverse as write_inverse
from asmgen.mldsa.ring import DROPPED, RING, Q, Set

SECOND_OF_PAIR = 1 << 10  # the weight of a small polynomial that shares a transform with another


def files(s: Set) -> dict[str, list[Function | str]]:
    def named(name: str) -> str:
        return f"{s.name}_{name}"

    forward = ntt.forward(
        ntt.Transform(named("ntt"), "poly *f", RING, barrett.Arithmetic, (4, 4), Q)
    )
    # The largest input is a row with the challenge's product, each term reduced by itself.
    row = (s.l + 1) * products.bound(1, forward.bound, forward.bound)
    assert products.bound(s.l + 1, Q, forward.bound) <= row
    inverse = write_inverse(named("inverse_ntt"), row, scale=2**32)
    # So a product with the challenge comes out as the integer that it is.
    pair, of_t0 = s.tau * s.eta * (SECOND_OF_PAIR + 1), s.tau << DROPPED - 1
    assert inverse.bound + max(pair, of_t0) < Q and 2 * s.tau * s.eta < SECOND_OF_PAIR

    gamma1, z_bits = 1 << s.gamma1_bits, s.gamma1_bits + 1
    shared = [
        *forward.parts,
        *inverse.parts,
        products.inner_product(named("multiply"), 1),
        uniform.sampler(named("sample_lanes"), Q, stride=24, size=4),
        products.add_sampled(named("add_sampled")),
        codec.unpack(named("unpack_small"), s.eta_bits, s.eta),
        codec.unpack(named("unpack_t0"), DROPPED, 1 << DROPPED - 1),
        codec.unpack(named("unpack_t1"), codec.T1_BITS, 0, DROPPED),
        codec.unpack(named("unpack_z"), z_bits, gamma1),
        codec.pack(named("pack_fields"), s.eta_bits, None),
        codec.pack(named("pack_z"), z_bits, gamma1),
        codec.power2round(named("power2round")),
        codec.decompose(named("decompose"), s),
        codec.add_checked(named("add_checked")),
    ]
    matrix = [
        products.inner_product(named("inner_product"), s.l),
        products.inner_product(named("row_product"), s.l + 1),
    ]
    return {"mldsa_m4.S": shared, "mldsa_matrix_m4.S": list(matrix)}
