"""The C files that tell families/sike/compressed which parameter set it is."""

from collections.abc import Iterable, Mapping

from asmgen import api
from asmgen.sike import sources as plain
from asmgen.sike import strategy
from asmgen.sike.curve import Fp2, Point
from asmgen.sike.sources import BROKEN, braced
from asmgen.sike_compressed import logarithms, miller
from asmgen.sike_compressed.logarithms import Group
from asmgen.sike_compressed.parameters import Parameters
from asmgen.text import c_array, c_file, defines, words

GENERATOR = "asmgen"  # the package's whole name would not fit on the notice's line
BLOCK_HEIGHT3 = 32  # the most steps of degree 3 that m4stack records at once
SPARE_SLOTS = 4  # as in sikec_dual.h
REPLAY_ELEMENTS = 64  # of Fp2, for the blocks of degree 4, and the multiples and slots of one


def _packed(number: int, count: int) -> str:
    """A line to a number and no spaces, as these tables are most of the project's bytes."""
    return "{{" + ",".join(f"{word:#x}" for word in words(number, count)) + "}}"


def fp(parameters: Parameters, residue: int) -> str:
    return _packed(parameters.field.montgomery(residue % parameters.p), parameters.field.n)


def fps(parameters: Parameters, residues: Iterable[int]) -> str:
    return lines(fp(parameters, residue) for residue in residues)


def fp2(parameters: Parameters, element: Fp2) -> str:
    return fps(parameters, (element.re, element.im))


def lines(parts: Iterable[str]) -> str:
    return "{" + ",\n".join(parts) + "}"


def fields(**values: int | str) -> str:
    return "{\n" + "".join(f".{name} = {value},\n" for name, value in values.items()) + "}"


def scalar_words(parameters: Parameters) -> int:
    return -(-(max(parameters.ea, parameters.scalar3_bits) + 1) // 32)


def _blocks(next_height: list[int], height: int, block_height: int) -> int:
    if height <= block_height:
        return 1
    low = next_height[height]
    return sum(_blocks(next_height, part, block_height) for part in (low, height - low))


def _block_depth(next_height: list[int], block_height: int) -> int:
    return max(strategy.depth(next_height[: height + 1]) for height in range(1, block_height + 1))


def _blocks2(parameters: Parameters, next_height: list[int]) -> tuple[int, int]:
    """The least height that fits, as short blocks are quicker to walk again, and its slots."""
    for height in range(1, len(next_height)):
        steps = height + parameters.ea % 2
        blocks = _blocks(next_height, parameters.ea // 2, height)
        slots = REPLAY_ELEMENTS - 2 * blocks - 2 * _block_depth(next_height, height)
        if slots >= steps + SPARE_SLOTS:
            return height, min(slots, 2 * steps)  # twice the steps make one batch
    raise ValueError(f"no blocks fit in {REPLAY_ELEMENTS} elements")


def params_header(parameters: Parameters, strategies: plain.Strategies) -> str:
    u_re, u_im = parameters.fixed["u"]
    prescribed, height3 = parameters.prescribed_heights, BLOCK_HEIGHT3
    height2, slots2 = _blocks2(parameters, strategies[0])
    return c_file(
        GENERATOR,
        '#include "sike_params.h"',
        defines(
            "SIKEC",
            SCALAR_WORDS=scalar_words(parameters),
            HASH_BITS=parameters.fixed["hash_bits"],
            U_RE=u_re,
            U_IM=u_im,
            PRESCRIBED_DEPTH=strategy.depth(prescribed),
        ),
        "/* See sikec_log.h. */\n"
        + defines(
            "SIKEC",
            LOG_PIECES=logarithms.PIECES,
            LOG_MULTIPLES=logarithms.MULTIPLES,
            LOG_DENSE_HEIGHT=logarithms.DENSE_HEIGHT,
        ),
        "/* Of a replayed trail. */\n"
        + defines(
            "SIKEC",
            BLOCK_HEIGHT2=height2,
            BLOCK_HEIGHT3=height3,
            BLOCK_SLOTS2=slots2,
            BLOCK_SLOTS3=height3 + SPARE_SLOTS,
            BLOCKS2=_blocks(strategies[0], parameters.ea // 2, height2),
            BLOCKS3=_blocks(prescribed, parameters.eb, height3),
            BLOCK_DEPTH2=_block_depth(strategies[0], height2),
            BLOCK_DEPTH3=_block_depth(strategies[1], height3),
        ),
        guard="SIKEC_PARAMS_H",
    )


def _ring(parameters: Parameters, prime: int, exponent: int) -> str:
    n, modulus = scalar_words(parameters), prime**exponent
    reciprocal = braced(f"{word:#x}" for word in words((1 << 64 * n) // modulus, n + 1))
    ring = fields(modulus=_packed(modulus, n), reciprocal=reciprocal)
    return f"const sikec_ring sikec_ring{prime} = {ring};"


def constants(parameters: Parameters) -> str:
    p, one = parameters.p, Fp2(parameters.p, 1)
    order_3 = 3 ** (parameters.eb - 1) * parameters.conjugate_basis3[1]
    halfway = miller.Cubic.image_of(2 ** (parameters.ea // 2) * parameters.conjugate_basis3[1])
    assert not halfway.x.re
    rhos = (braced(map(str, parameters.admissible_rhos(square))) for square in (False, True))
    return c_file(
        GENERATOR,
        "\n".join(f'#include "sikec_{name}.h"' for name in ("basis", "ladder", "scalar", "walk")),
        f"const fp sikec_half = {fp(parameters, (p + 1) // 2)};",
        f"const fp sikec_minus_one = {fp(parameters, -1)};",
        f"const fp sikec_minus_two = {fp(parameters, -2)};",
        f"const fp2 sikec_minus_i = {fp2(parameters, one.of(0, -1))};",
        _ring(parameters, 2, parameters.ea),
        _ring(parameters, 3, parameters.eb),
        f"const uint8_t sikec_rhos[2][SIKEC_LISTED_RHOS] = {lines(rhos)};",
        f"const sike_basis sikec_basis3 = {plain.basis(parameters, parameters.conjugate_basis3)};",
        f"const fp2 sikec_low_q3 = {fp2(parameters, order_3.x)};",
        f"const fp sikec_real_q3[2] = {fps(parameters, (halfway.x.im, 1))};",
        c_array("const uint8_t sikec_prescribed_heights[]", parameters.prescribed_heights, 0),
    )


def _doublings(parameters: Parameters) -> tuple[str, Group]:
    (p2, q2), ea = parameters.basis2, parameters.ea
    assert not (2 ** (ea - 2) * q2).x - 1  # as sikec_compress3 requires
    each = miller.Doublings.of(p2, ea)

    def pairing(base: Point, point: Point) -> Fp2:
        return miller.reduced(miller.miller_of_order_2n(base, point), 3**parameters.eb)

    # With R = [a]P + [b]Q, the pairings with P and R are g^v and g^(av - bu).
    group, r = Group(pairing(p2, q2), 2, ea), each.bases[1]
    a, b = group.logarithm(pairing(r, q2)), group.logarithm(pairing(p2, r))
    weights = (factor * pow(b, -1, 2**ea) % 2**ea for factor in (a, -1))
    return fields(
        bases=lines(lines(fp2(parameters, z) for z in (s.x, s.y / s.x)) for s in each.bases),
        tangent=lines(fp2(parameters, part) for part in each.tangent),
        first_x=fp(parameters, each.first_x),
        lines=lines(fps(parameters, line) for line in each.lines),
        last_x=fp(parameters, each.last_x),
        weights=lines(_packed(weight, scalar_words(parameters)) for weight in weights),
    ), group


def _group(parameters: Parameters, group: Group, cycles: Mapping[str, int]) -> list[str]:
    side = group.prime
    rows = lines(lines(fp2(parameters, entry) for entry in row) for row in group.rows())
    description = fields(
        prime=side,
        piece_width=group.piece_width,
        digits=group.digits,
        padding=group.padding,
        ring=f"&sikec_ring{side}",
        next_height=f"next_height{side}",
        fingerprints=f"fingerprints{side}",
        rows=f"rows{side}",
    )
    return [
        c_array(f"static const uint8_t next_height{side}[]", group.next_heights(cycles), 0),
        c_array(
            f"static const uint32_t fingerprints{side}[]", group.fingerprints(parameters.field)
        ),
        f"static const sikec_log_row rows{side}[] = {rows};",
        f"const sikec_group sikec_group{side} = {description};",
    ]


def tables(parameters: Parameters, cycles: Mapping[str, int]) -> str:
    ea, eb = parameters.ea, parameters.eb
    doublings, group2 = _doublings(parameters)
    p3, q3 = map(miller.to_special_curve, parameters.conjugate_basis3)
    assert q3.xy == (-p3.x, p3.y * p3.a.of(0, 1))
    triplings = miller.Triplings.of(p3, eb)
    generator3 = miller.reduced(triplings.at(p3), 2**ea)
    parabolas = lines(fps(parameters, parabola) for parabola in triplings.parabolas)

    return c_file(
        GENERATOR,
        '#include "sikec_log.h"\n#include "sikec_pairing.h"',
        f"const sikec_doublings sikec_miller2 = {doublings};",
        "const sikec_triplings sikec_miller3 = "
        f"{fields(parabolas=parabolas, last=fps(parameters, triplings.last))};",
        *_group(parameters, group2, cycles),
        *_group(parameters, Group(generator3, 3, eb), cycles),
    )


def api_header(parameters: Parameters) -> str:
    n2, n3 = -(-parameters.ea // 8), -(-parameters.scalar3_bits // 8)
    element, message = 2 * parameters.fp_bytes, parameters.message_bytes
    key = 3 * n3 + element + 3
    sizes = key, message + n2 + key + element, 4 * n2 + element + 2 + message, message
    return api.kem(GENERATOR, f"SIKE{parameters.name}_compressed", *sizes, BROKEN)
