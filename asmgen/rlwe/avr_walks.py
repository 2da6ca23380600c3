"""The Knuth-Yao walks that their first byte decides, on the AVR."""

from asmgen.avr import text
from asmgen.rlwe.gaussian import UNDECIDED


def assembly(generator: str) -> str:
    table, label = "rlwe_first_bytes", "rlwe_short_walks"
    walk = [
        *("ld r30, X+", "ldi r31, 0", f"subi r30, lo8(-({table}))", f"sbci r31, hi8(-({table}))"),
        *("FAR(ldi r24, 0)", f"FAR(sbci r24, hh8(-({table})))", "FAR(out RAMPZ, r24)"),
        *("ELPM r24, Z", f"cpi r24, {UNDECIDED}", "brge 2f"),
        *("st Y+, r24", "lsl r24", "sbc r24, r24", "st Y+, r24"),
    ]
    lines = ["movw r28, r24", "movw r26, r22", *text.repeat(walk, 20), "2:", "movw r24, r28"]
    about = f"int16_t *{label}(int16_t *out, const uint8_t *random, uint8_t count)"
    return text.assembly_file(
        generator, "VARIABLE TIME; see rlwe_knuth_yao_avr.c.", text.function(label, about, lines)
    )
