"""The generated C: sizes, constants and the samplers' tables."""

from asmgen import api
from asmgen.rlwe import bitsliced, failure, gaussian, lookup
from asmgen.rlwe.parameters import Ring
from asmgen.text import c_array, c_file, defines

GENERATOR = "asmgen/rlwe"


def api_header(ring: Ring, scheme: str) -> str:
    rate = failure.power(failure.kem_rate(ring))
    warning = f"""
/* Ring-LWE with parameters from 2015: a benchmark. For a lattice KEM today, use ML-KEM.
 * It is IND-CPA only, so a key pair is for ONE decapsulation: chosen ciphertexts reveal the key.
 * The two sides end up with different secrets with probability {rate}. */"""
    size = ring.packed_bytes
    return api.kem(GENERATOR, scheme, size, size, 2 * size, ring.n // 16, warning)


def params_header(ring: Ring) -> str:
    multiplier, shift = ring.reciprocal
    stages = gaussian.stages(ring)
    return c_file(
        GENERATOR,
        defines("RLWE", N=ring.n, Q=ring.q, COEFFICIENT_BITS=ring.bits),
        defines("RLWE", N_INVERSE=pow(ring.n, -1, ring.q)),
        "/* x / q = x * RECIPROCAL >> RECIPROCAL_SHIFT, for x below 2^31 */\n"
        + defines("RLWE", RECIPROCAL=f"{multiplier}u", RECIPROCAL_SHIFT=shift),
        f"/* The largest sample, for s = {ring.s} */\n" + defines("RLWE", TAIL=gaussian.tail(ring)),
        "/* The Knuth-Yao sampler */\n"
        + defines(
            "RLWE",
            WALKS=lookup.BATCH,
            FIRST_LEVELS=gaussian.FIRST_LEVELS,
            LEVELS=gaussian.LEVELS,
            UNDECIDED=gaussian.UNDECIDED,
        ),
        "/* The constant-time sampler */\n"
        + defines(
            "RLWE",
            PLANES=bitsliced.PLANES,
            BLOCKS=bitsliced.BLOCKS,
            FIRST_BITS=stages.first.bits,
            FIRST_THRESHOLDS=len(stages.first.thresholds),
            MIDDLE_BITS=stages.middle.bits,
            MIDDLE_THRESHOLDS=len(stages.middle.thresholds),
            LAST_SAMPLES=stages.last_samples,
        ),
        guard="RLWE_PARAMS_H",
    )


def ring_tables(ring: Ring) -> str:
    return c_file(
        GENERATOR,
        '#include "rlwe_tables.h"',
        c_array(
            "const PKM4_FLASH uint16_t rlwe_zetas[RLWE_N]", [ring.zeta(k) for k in range(ring.n)], 0
        ),
        c_array("const PKM4_FLASH uint16_t rlwe_a[RLWE_N]", ring.a, 0),
    )


def knuth_yao_tables(ring: Ring) -> str:
    tree = gaussian.knuth_yao(ring)
    matrix, starts = tree.compressed()
    return c_file(
        GENERATOR,
        '#include "rlwe_tables.h"',
        "#ifdef __AVR__\n"
        + c_array("const PKM4_FLASH int8_t rlwe_first_bytes[256]", tree.first_bytes(), 0)
        + "#else\n"
        + c_array("const PKM4_FLASH uint32_t rlwe_first_levels[256]", tree.first_table())
        + "#endif",
        c_array("const PKM4_FLASH uint8_t rlwe_next_levels[]", tree.second_table(), 0),
        c_array("const PKM4_FLASH uint8_t rlwe_matrix[]", list(matrix), 2),
        c_array("const PKM4_FLASH uint16_t rlwe_column_starts[RLWE_LEVELS + 1]", starts, 0),
    )


def stage_tables(ring: Ring) -> str:
    stages = gaussian.stages(ring)
    tables = {
        "uint32_t rlwe_first_thresholds[RLWE_FIRST_THRESHOLDS]": stages.first,
        "uint32_t rlwe_middle_thresholds[RLWE_MIDDLE_THRESHOLDS]": stages.middle,
        "uint64_t rlwe_last_thresholds[RLWE_TAIL]": stages.last,
    }
    arrays = (
        c_array(f"const PKM4_FLASH {declaration}", stage.thresholds, (stage.bits + 3) // 4)
        for declaration, stage in tables.items()
    )
    return c_file(GENERATOR, '#include "rlwe_tables.h"', *arrays)
