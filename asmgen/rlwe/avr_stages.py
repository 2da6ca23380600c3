"""The constant-time sampler on the AVR: eight lanes at once, in a byte of each plane."""

import itertools
from collections.abc import Sequence

from asmgen.avr import text
from asmgen.avr.block import ZERO, Block, Byte, bytes_at
from asmgen.avr.text import Workspace
from asmgen.rlwe import gaussian
from asmgen.rlwe.bitsliced import PLANES
from asmgen.rlwe.gaussian import Stage
from asmgen.rlwe.parameters import Ring

AT_ONCE = 17  # comparisons, which then fit the registers
FREE = range(3, 26)  # X keeps the output's address
DEFERRING = PLANES  # its place among the planes of the lanes under way


def _reaches(block: Block, planes: Sequence[Byte], thresholds: Sequence[int]) -> list[Byte]:
    """As in bitsliced.py."""
    reached: dict[int, Byte] = {}
    for b, plane in enumerate(planes):
        below, reached = reached, {}
        for ending in dict.fromkeys(t % (2 << b) for t in thresholds):
            if lower := ending % (1 << b):
                reached[ending] = block.op("and" if ending >> b else "or", below[lower], plane)
            elif ending:
                reached[ending] = plane
    return [reached[t] for t in thresholds]


class _Sampler:
    def __init__(self) -> None:
        self.workspace = Workspace("rlwe_workspace")
        self.lanes = self.workspace.reserve("lanes", PLANES + 1).symbol
        self.reserve = self.workspace.reserve("reserve", 4 * PLANES).symbol

    def compare(self, stage: Stage) -> list[str]:
        """Y points at the first sixteen planes, and Z at the rest."""
        block, count, magnitude = Block(), len(stage.thresholds), dict[int, Byte]()
        planes = [Byte(f"{'YZ'[b // 16]}+{b % 16 * 4}") for b in range(stage.bits)]
        batches = -(-count // AT_ONCE)
        for first, last in itertools.pairwise(k * count // batches for k in range(batches + 1)):
            for k, lanes in enumerate(
                reached := _reaches(block, planes, stage.thresholds[first:last]), first
            ):
                for b in (b for b in range(PLANES) if (k ^ (k + 1) % count) >> b & 1):
                    magnitude[b] = block.op("eor", magnitude[b], lanes) if b in magnitude else lanes
        block.store_all(self.lanes, [*(magnitude.get(b, ZERO) for b in range(PLANES)), reached[-1]])
        return self.workspace.lines(block, FREE)

    def take(self) -> list[str]:
        """Spreads the reserve's lowest bits over the lanes that defer, by the routes of
        bitsliced.py, and shifts the reserve down with a multiplication."""
        block, own = Block(), bytes_at(self.lanes, PLANES + 1)
        op = block.op

        def moved(x: Byte, mnemonic: str, by: int) -> Byte:
            """By four it rotates, so what comes round must be masked."""
            return op("swap", x) if by == 4 else op(mnemonic, op(mnemonic, x) if by == 2 else x)

        lowered, masks = own[DEFERRING], []
        gaps = op("lsl", op("com", lowered))
        for by in 1, 2, 4:
            odd = op("eor", gaps, moved(gaps, "lsl", 1))
            odd = op("eor", odd, moved(odd, "lsl", 2))
            odd = op("eor", odd, op("andi", moved(odd, "lsl", 4), 0xF0))
            masks.append((by, moving := op("and", odd, lowered)))
            lowered = op("or", op("eor", lowered, moving), moved(moving, "lsr", by))
            gaps = op("and", gaps, op("com", odd)) if by < 4 else gaps
        # With c lanes taken, the factor is 2^(8 - c) modulo 256.
        op("subi", lowered, 1)
        none, mirrored = block.mask(block.carry), ZERO
        for _ in range(8):
            lowered = op("lsr", lowered)
            mirrored = op("rol", mirrored, carry=block.carry)
        factor = op("neg", mirrored)
        for b in range(PLANES):
            plane = bytes_at(self.reserve, 4, 4 * b)
            x, from_above = plane[0], ZERO
            for by, mask in reversed(masks):
                x = op("eor", op("and", op("eor", moved(x, "lsl", by), x), mask), x)
            block.store(f"{self.lanes}+{b}", op("or", op("and", x, own[DEFERRING]), own[b]))
            for k in reversed(range(4)):
                low, high = block.multiply(plane[k], factor)
                kept = op("or", op("and", plane[k], none), high)
                block.store(
                    f"{self.reserve}+{4 * b + k}", op("or", kept, from_above) if k < 3 else kept
                )
                from_above = low
        return [*self.workspace.lines(block, FREE), "ret"]

    def first_lanes(self, stage: Stage) -> str:
        planes = range(3, 3 + PLANES)
        lane = [
            "clr r24",
            *(line for r in reversed(planes) for line in (f"lsr r{r}", "rol r24")),
            *("lsr r10", "sbc r25, r25", "eor r24, r25", "sub r24, r25"),
            *("st X+, r24", "lsl r24", "sbc r25, r25", "st X, r25", "adiw r26, 3"),
        ]
        lines = [
            *("movw r26, r24", "movw r28, r22", *self.compare(stage), "call rlwe_take"),
            *(f"lds r{r}, {self.lanes}+{b}" for b, r in enumerate(planes)),
            *(f"ldd r10, Y+{4 * stage.bits}", "ldi r23, 8", *text.repeat(lane, 23)),
        ]
        about = "void rlwe_first_lanes(int16_t *out, const uint8_t *random)"
        return text.function("rlwe_first_lanes", about, lines)

    def middle_lanes(self, stage: Stage) -> str:
        copies = ((f"lds r0, {self.lanes}+{b}", "st X, r0", "adiw r26, 4") for b in range(PLANES))
        lines = [
            *("movw r26, r24", "movw r28, r22", "movw r30, r22", *text.advance(30, 64)),
            *(*self.compare(stage), "call rlwe_take", *itertools.chain(*copies)),
        ]
        about = "void rlwe_middle_lanes(uint8_t *planes, const uint8_t *random)"
        return text.function("rlwe_middle_lanes", about, lines)

    def set_reserve(self) -> str:
        lines = ["movw r30, r24", *text.Place(self.reserve).into(26), f"ldi r24, {4 * PLANES}"]
        lines += text.repeat(["ld r0, Z+", "st X+, r0"], 24)
        return text.function(
            "rlwe_set_reserve", "void rlwe_set_reserve(const uint8_t *planes)", lines
        )


def _last_stage(stage: Stage) -> list[str]:
    content = b"".join(threshold.to_bytes(8, "little") for threshold in stage.thresholds)
    number = (*range(18, 24), 26, 27)
    compare = [line for r in number for line in ("ELPM r0, Z+", f"cpc r{r}, r0")]
    lines = [
        *("movw r30, r24", *(f"ld r{r}, Z+" for r in number), "andi r27, 0x7f"),
        *text.at_table("rlwe_last_thresholds"),
        *(f"ldi r24, {len(stage.thresholds)}", "mov r25, r24"),
        *text.repeat(["clc", *compare, "sbc r24, r1"], 25),
    ]
    about = "uint8_t rlwe_last_magnitude(const uint8_t random[8])"
    return [
        text.flash_table("rlwe_last_thresholds", "Little-endian.", content),
        text.function("rlwe_last_magnitude", about, lines),
    ]


def assembly(generator: str, ring: Ring) -> str:
    sampler, stages = _Sampler(), gaussian.stages(ring)
    parts = [
        text.routine(
            "rlwe_take",
            "Gives the reserve to the lanes that defer. It keeps X and Y.",
            sampler.take(),
        ),
        sampler.first_lanes(stages.first),
        sampler.middle_lanes(stages.middle),
        sampler.set_reserve(),
        *_last_stage(stages.last),
    ]
    about = f"""
The constant-time sampler for s = {ring.s}; see rlwe_stages_avr.c.
No branch or address depends on a value. The reserve is static: the caller holds a lock."""
    return text.assembly_file(generator, about, sampler.workspace.text(), *parts)
