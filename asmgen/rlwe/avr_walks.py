"""The Knuth-Yao walks that their first byte decides, on the AVR."""

from asmgen.avr import text
from asmgen.rlwe.gaussian import UNDECIDED


def assembly(generator: str) -> str:
    table, label = "rlwe_first_bytes", "rlwe_short_walks"
    walk = [
        *("ld r30, X+", "mov r31, r19", "add r30, r18", "adc r31, r1", "FAR(brcs 4f)"),
        *("ELPM r24, Z", "3:", f"cpi r24, {UNDECIDED}", "brge 5f"),
        *("st Y+, r24", "lsl r24", "sbc r24, r24", "st Y+, r24"),
    ]
    # The table may lie across the end of 64 KiB.
    in_next_bank = [
        *("in r25, RAMPZ", "inc r25", "out RAMPZ, r25", "ELPM r24, Z"),
        *("dec r25", "out RAMPZ, r25", "rjmp 3b"),
    ]
    # The bytes of the walks that are left lie just before the end.
    left = "movw r20, r22", "sub r20, r24", "sbc r21, r25", "breq 2f", "lsr r21", "ror r20"
    random = "movw r26, r22", "sub r26, r20", "sbc r27, r21"
    lines = [
        *("movw r28, r24", *left, *random, *text.at_table(table), "movw r18, r30"),
        *(*text.repeat(walk, 20), "rjmp 2f"),
        *("4:", *(f"FAR({line})" for line in in_next_bank)),
        *("5:", "st Y, r24", "ld r24, -X", "std Y+1, r24", "2:", "movw r24, r28"),
    ]
    about = f"int16_t *{label}(int16_t *out, const int16_t *end)"
    return text.assembly_file(
        generator, "VARIABLE TIME; see rlwe_knuth_yao_avr.c.", text.function(label, about, lines)
    )
