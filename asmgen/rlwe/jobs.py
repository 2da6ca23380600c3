"""One job for each ring."""

from functools import partial

from asmgen.avr import text as avr_text
from asmgen.neon.text import NO_EXECUTABLE_STACK
from asmgen.rlwe import (
    avr_ntt,
    avr_pointwise,
    avr_stages,
    avr_walks,
    bitsliced,
    gaussian,
    lookup,
    message,
    neon,
    ntt,
    pointwise,
    sources,
)
from asmgen.rlwe.parameters import RINGS, Ring
from asmgen.text import Job, assembly_file

FOLDER = "families/rlwe/generated"

# The layers that each pass merges, forward and inverse: the fastest splits whose bounds hold.
PLANS = {256: ((3, 5), (4, 4)), 512: ((3, 2, 4), (3, 2, 4))}

CONVENTIONS = """
Arguments are in r0-r3. Every loop has a fixed count, and addresses depend only on the pointers.
Polynomials are word-aligned; byte strings need not be."""

# The samplers are plain Thumb-2, which ARMv7-A runs too, so the neon folders link them.
ALSO_FOR_LINUX = f"#ifdef __linux__\n{NO_EXECUTABLE_STACK}#endif\n"


def ring_assembly(ring: Ring) -> str:
    forward, inverse = PLANS[ring.n]
    return assembly_file(
        sources.GENERATOR,
        f"rlwe_ring.h for n = {ring.n} and q = {ring.q}.{CONVENTIONS}\n"
        "In the NTT domain, the middle two of every four values are swapped.",
        *ntt.forward(ring, forward),
        *ntt.inverse(ring, inverse),
        pointwise.pack(ring),
        pointwise.with_a(ring, 1),
        pointwise.with_a(ring, -1),
        pointwise.a_table(ring),
        pointwise.plus_product(ring),
        pointwise.unpack_plus_product(ring),
        message.add_message(ring),
        message.decode(ring),
        message.decode_pairs(ring),
    )


def stages_assembly(ring: Ring) -> str:
    stages = gaussian.stages(ring)
    return assembly_file(
        sources.GENERATOR,
        f"rlwe_stages.h for s = {ring.s}, bitsliced.{CONVENTIONS}",
        bitsliced.first_stage(stages.first),
        bitsliced.middle_stage(stages.middle),
        ALSO_FOR_LINUX,
    )


def avr_ring_assembly(ring: Ring) -> str:
    return avr_text.assembly_file(
        sources.GENERATOR,
        f"rlwe_ring_avr.h for n = {ring.n} and q = {ring.q}.\n"
        "No branch or address depends on a value.",
        avr_ntt.table(ring),
        avr_ntt.transform(ring, is_inverse=False),
        avr_ntt.transform(ring, is_inverse=True),
        avr_pointwise.a_table(ring),
        avr_pointwise.with_a(ring, minus=False),
        avr_pointwise.with_a(ring, minus=True),
        avr_pointwise.add_product(ring),
        avr_pointwise.unpack(ring),
        avr_pointwise.pack(ring),
        avr_pointwise.distances(ring),
    )


def generate(ring: Ring) -> dict[str, str]:
    files = {
        "api.h": sources.api_header(ring, ring.name),
        "api_ct.h": sources.api_header(ring, f"{ring.name}ct"),
        "rlwe_params.h": sources.params_header(ring),
        "rlwe_ring_tables.c": sources.ring_tables(ring),
        "rlwe_knuth_yao_tables.c": sources.knuth_yao_tables(ring),
        "rlwe_stage_tables.c": sources.stage_tables(ring),
        "rlwe_ring_m4.S": ring_assembly(ring),
        "rlwe_stages_m4.S": stages_assembly(ring),
        "rlwe_ring_neon.S": neon.assembly(sources.GENERATOR, ring),
        "rlwe_ring_avr.S": avr_ring_assembly(ring),
        "rlwe_stages_avr.S": avr_stages.assembly(sources.GENERATOR, ring),
    }
    return {f"{FOLDER}/n{ring.n}/{name}": text for name, text in files.items()}


def knuth_yao() -> dict[str, str]:
    about = "rlwe_knuth_yao.h for both rings. VARIABLE TIME: the samples decide its addresses."
    text = assembly_file(sources.GENERATOR, about, lookup.start_walks(), ALSO_FOR_LINUX)
    return {
        f"{FOLDER}/rlwe_knuth_yao_m4.S": text,
        f"{FOLDER}/rlwe_walks_avr.S": avr_walks.assembly(sources.GENERATOR),
    }


JOBS: dict[str, Job] = {ring.name: partial(generate, ring) for ring in RINGS}
JOBS["rlwe-knuth-yao"] = knuth_yao
