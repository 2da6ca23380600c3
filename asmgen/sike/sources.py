"""The C files that tell families/sike which parameter set it is."""

from collections.abc import Iterable

from asmgen import api
from asmgen.sike import strategy
from asmgen.sike.curve import Fp2
from asmgen.sike.parameters import Basis, Parameters
from asmgen.text import c_array, c_file, defines, rows, words

GENERATOR = "asmgen/sike"
BROKEN = "/* SIKE has been BROKEN since 2022. This is a benchmark, and protects nothing. */"
Strategies = tuple[list[int], list[int]]


def braced(parts: Iterable[str]) -> str:
    return "{" + ", ".join(parts) + "}"


def integer(parameters: Parameters, number: int) -> str:
    """An initialiser of type fp."""
    cells = (f"{word:#010x}" for word in words(number, parameters.field.n))
    return f"{{{{\n{rows(cells, 8)}}}}}"


def fp(parameters: Parameters, residue: int) -> str:
    return integer(parameters, parameters.field.montgomery(residue))


def fp2(parameters: Parameters, element: Fp2) -> str:
    return braced(fp(parameters, part) for part in (element.re, element.im))


def basis(parameters: Parameters, points: Basis) -> str:
    p, q = points
    return braced([braced(fp2(parameters, point.x) for point in (p, q, p - q))])


def params_header(
    parameters: Parameters, costs: tuple[strategy.Costs, strategy.Costs], strategies: Strategies
) -> str:
    return c_file(
        GENERATOR,
        f"/* {parameters.name} = 2^{parameters.ea} 3^{parameters.eb} - 1. SIKE is broken. */\n"
        + defines(
            "SIKE",
            EA=parameters.ea,
            EB=parameters.eb,
            P_BITS=parameters.p.bit_length(),
            WORDS=parameters.field.n,
            FP_BYTES=parameters.fp_bytes,
            MESSAGE_BYTES=parameters.message_bytes,
            SCALAR3_BITS=parameters.scalar3_bits,
        ),
        "/* Of the strategies: see sike_chain.h. */\n"
        + defines(
            "SIKE",
            CHAIN_DEPTH=max(map(strategy.depth, strategies)),
            NORMALISE_FROM2=costs[0].normalise_from,
            NORMALISE_FROM3=costs[1].normalise_from,
        ),
        guard="SIKE_PARAMS_H",
    )


def constants(parameters: Parameters, strategies: Strategies) -> str:
    """Those that the compressed variant shares."""
    p, radix = parameters.p, parameters.field.radix
    return c_file(
        GENERATOR,
        '#include "sike_chain.h"',
        f"const fp sike_p = {integer(parameters, p)};",
        f"const fp sike_r_squared = {integer(parameters, radix**2 % p)};",
        "const fp2 sike_zero = {{{0}}, {{0}}};",
        f"const fp2 sike_one = {{{fp(parameters, 1)}, {{{{0}}}}}};",
        c_array("const uint8_t sike_next_height2[]", strategies[0], digits=0),
        c_array("const uint8_t sike_next_height3[]", strategies[1], digits=0),
    )


def bases(parameters: Parameters) -> str:
    return c_file(
        GENERATOR,
        '#include "sike_start.h"',
        f"const sike_basis sike_basis2 = {basis(parameters, parameters.basis2)};",
        f"const sike_basis sike_basis3 = {basis(parameters, parameters.basis3)};",
    )


def api_header(parameters: Parameters) -> str:
    key, message = 6 * parameters.fp_bytes, parameters.message_bytes
    secret = message + -(-parameters.scalar3_bits // 8) + key
    return api.kem(GENERATOR, f"SIKE{parameters.name}", key, secret, key + message, message, BROKEN)
