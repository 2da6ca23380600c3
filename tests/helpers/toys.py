"""Small folders, each the KEM of toy/ with one piece of code planted at the end of encapsulation.

They are written to TOYS/<kind>/<name>. The code sees ct, ss and pk, and may store to `sink`."""

import contextlib
import tempfile
from pathlib import Path

from mupq.system import paths

BASE = Path(__file__).with_name("toy")
HAL, DECLASSIFY = '#include "hal.h"', '#include "crypto_declassify.h"'
POKE = "static __attribute__((noipa)) void poke(volatile int *word) { *word = 1; }"
DEEPER = """static __attribute__((noipa)) int deeper(int depth) {
    volatile int frame[50] = {depth};
    return depth < 0 ? 0 : deeper(depth + 1) + frame[0];
}"""
COUNT_DOWN = """static unsigned count_down(unsigned from) {
    unsigned steps = 0;
    for (volatile unsigned k = from; k; k--) steps++;
    return steps;
}"""  # a folder that has it declares it as variable-time
CHATTER = r"""hal_send_str("#\nERROR not really\n@crc 0\nencaps cycles:\n1\n+");
    for (int k = 0; k < 20000; k++)
        hal_send_str("a hundred bytes of debugging text, with a # in it, which twenty thousand "
                     "times come to two megabytes");
    printf("and no newline #");
    fflush(stdout);"""
WEIGHT = """for (unsigned k = 0; k < 8 * CRYPTO_CIPHERTEXTBYTES; k++)
        for (sink = ct[k / 8] >> k % 8 & 1; sink;) sink = 0;"""
FIRST_IS_PUBLIC = "crypto_declassify(ct, 1);\n    for (unsigned k = ct[%d]; k; k--) sink = k;"

IN_C = {  # the code, and what comes before its function
    "broken/aborts": ("assert(ct == 0);", "#include <assert.h>"),
    "broken/address": ("poke((volatile int *)0x30000000);", POKE),
    "broken/babbles": ('for (;;) hal_send_str("still here #");', HAL),
    "broken/flash": ("return huge[1 + ct[0]];", "const uint8_t huge[1100000] = {1};"),
    "broken/frame": ("volatile uint8_t frame[900 << 10]; frame[0] = 0; return frame[0];", ""),
    "broken/halts": ("for (;;) {}", ""),
    "broken/input": ("pk[5] ^= 1;", ""),
    "broken/link": ("missing_function();", "void missing_function(void);"),
    "broken/overrun": ("ct[CRYPTO_CIPHERTEXTBYTES] = 0;", ""),
    "broken/ram": ("huge[ct[0]] = 0;", "volatile uint8_t huge[200000];"),
    "broken/recursion": ("return deeper(0);", DEEPER),
    "broken/secret": ("ss[3] ^= 1;", ""),
    "broken/spins": ("for (volatile int k = 0; k < 2; k = 0) {}", ""),
    "broken/status": ("return -7;", ""),
    "broken/syntax": ("missing_variable = 1;", ""),
    "leaky/divides": ("sink = ss[0] / modulus;", "volatile uint32_t modulus = 3329;"),
    "leaky/laundered": ("if (count_down(ss[0]) == 3) sink = 1;", COUNT_DOWN),
    "leaky/neighbour": (FIRST_IS_PUBLIC % 1, DECLASSIFY),
    "leaky/rare": ("uint32_t w; __builtin_memcpy(&w, ss, 4); if (w == 0x12345678) sink = 1;", ""),
    "leaky/table": ("sink = table[ss[0]];", "volatile uint8_t table[256];"),
    "leaky/weight": (WEIGHT, ""),
    "sound/chatty": (CHATTER, f"{HAL}\n#include <stdio.h>"),
    "sound/declared": ("sink = count_down(ss[0]);", COUNT_DOWN),
    "sound/declassified": (FIRST_IS_PUBLIC % 0, DECLASSIFY),
    "sound/differs": ("ct[CRYPTO_CIPHERTEXTBYTES - 1] ^= ++calls == 5;", "static int calls;"),
    "sound/heap": ("void *volatile p = malloc(20000); free(p); return !p;", "#include <stdlib.h>"),
    "sound/ref": ("", ""),
    "sound/slow": ("for (volatile int k = 0; k < 2000000; k++) {}", ""),
}
IN_ASSEMBLY = {  # each instruction gets a line, from line 6 on
    "broken/core": "movs r7, #0",
    "broken/fpu": "vmov s20, r0",
    "broken/sp": "sub sp, #8",
    "broken/unaligned": "adds r0, #1; ldm r0, {r1, r2}",
    "broken/undefined": "udf #7",
    "leaky/conditional": "ldrb r3, [r1]; vmov s3, r3; vmov r2, s3; cmp r2, #7; "
    "it eq; ldreq r3, [r0]",
    "sound/frame": "sub sp, #4000; str r0, [sp]; add sp, #4000",
}
C = """#include "api.h"
%s
int planted(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    (void)ct, (void)ss, (void)pk;
    %s
    return 0;
}
"""
ASSEMBLY = ".syntax unified; .thumb; .global planted; .type planted, %%function; planted:; %s"


def _files():
    for name, (code, head) in IN_C.items():
        sink = "\nvolatile uint32_t sink;" if "sink" in code else ""
        yield f"{name}/planted.c", C % (head + sink, code)
        if head == COUNT_DOWN:
            yield f"{name}/variable-time.toml", 'count_down = "it is planted"\n'
    for name, code in IN_ASSEMBLY.items():
        yield f"{name}/planted.S", f"{ASSEMBLY % code}; movs r0, #0; bx lr; ".replace("; ", "\n")
    for name in IN_C | IN_ASSEMBLY:
        yield from ((f"{name}/{file.name}", file.read_text()) for file in BASE.iterdir())


def _written():
    """Under a name that every process of a run agrees on, and all at once."""
    files = {Path("crypto_kem", name): text.encode() for name, text in sorted(_files())}
    if not (top := paths.build_root() / f"toys-{paths.short_digest(repr(files))}").exists():
        top.parent.mkdir(parents=True, exist_ok=True)
        paths.write_tree(partial := Path(tempfile.mkdtemp(dir=top.parent)), files)
        with contextlib.suppress(OSError):  # another process was first
            partial.rename(top)
    return top / "crypto_kem"


TOYS = _written()
