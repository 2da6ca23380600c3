"""Random assembly for every class of encoding. GNU as encodes it, so the decoder has no say."""

import re

CONDITIONS = ["eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"]
LOGIC = "(and|bic|orr|orn|eor|add|adc|sub|sbc|rsb)(|s)"
SHIFT = "(lsl #<0:31>|lsr #<1:32>|asr #<1:32>|ror #<1:31>|rrx)"
ROTATION = "ror #(0|8|16|24)"
ACCESS = "(ldr|ldrh|ldrsh|ldrb|ldrsb|str|strh|strb)"
HALVES = "(b|t)"

# (a|b) is a choice and <low:high> or <low:high:step> a number. In braces: d, e, n, m, a are core
# registers (d and e differ); b is the base and x the index; s is a new FPU register each time.
CLASSES = {
    "logic and arithmetic": [
        f"{LOGIC} {{d}}, {{n}}, {{m}}",
        f"{LOGIC} {{d}}, {{d}}, {{m}}",
        f"{LOGIC} {{d}}, {{n}}, {{m}}, {SHIFT}",
        f"{LOGIC} {{d}}, {{n}}, #{{constant}}",
        "(add|sub)(|s) {d}, {n}, #<0:7>",
        "(add|sub)(|s) {d}, #<0:255>",
        "(addw|subw) {d}, ({n}|sp), #<0:4095>",
        "rsb(|s) {d}, {n}, #0",
        "add {d}, (sp|pc), #<0:1020:4>",
        "add {d}, (sp|pc)",
        "(add|sub) sp, #<0:508:4>",
    ],
    "moves and comparisons": [
        "(mov|mvn)(|s) {d}, ({m}|#{constant}|#<0:255>)",
        f"(mvn|mvns) {{d}}, {{m}}, {SHIFT}",
        "mov {d}, (sp|pc)",
        "(movw|movt) {d}, #<0:65535>",
        "(cmp|cmn|tst|teq) {n}, ({m}|{n}|#{constant}|#<0:255>)",
        f"(cmp|cmn|tst|teq) {{n}}, {{m}}, {SHIFT}",
        "mrs {d}, apsr",
        "msr (apsr_nzcvq|apsr_g|apsr_nzcvqg), {n}",
        "nop(|.w)",
        "(dmb|dsb) sy",
    ],
    "shifts and bits": [
        "(lsl|lsr|asr|ror)(|s) {d}, ({d}|{n}), ({m}|#<1:31>)",
        "(lsr|asr)(|s) {d}, {n}, #32",
        "rrx(|s) {d}, {m}",
        "(clz|rbit|rev|rev16|revsh|sxtb|sxth|uxtb|uxth) {d}, {m}",
        f"(s|u)xt(b|h|b16) {{d}}, {{m}}, {ROTATION}",
        f"(s|u)xta(b|h|b16) {{d}}, {{n}}, {{m}}, {ROTATION}",
        "(bfi|sbfx|ubfx) {d}, {n}, {field}",
        "bfc {d}, {field}",
        "pkhbt {d}, {n}, {m}, lsl #<0:31>",
        "pkhtb {d}, {n}, {m}, asr #<1:32>",
    ],
    "multiplication and division": [
        "mul {d}, {n}, ({d}|{m})",
        "(mla|mls|usada8) {d}, {n}, {m}, {a}",
        "(sdiv|udiv|usad8) {d}, {n}, {m}",
        "(umull|umlal|umaal|smull|smlal) {d}, {e}, {n}, {m}",
        f"(smul{HALVES}{HALVES}|smulw{HALVES}|smu(a|s)d(|x)|smmul(|r)) {{d}}, {{n}}, {{m}}",
        f"(smla{HALVES}{HALVES}|smlaw{HALVES}|sml(a|s)d(|x)) {{d}}, {{n}}, {{m}}, {{a}}",
        "smml(a|s)(|r) {d}, {n}, {m}, {a}",
        f"(smlal{HALVES}{HALVES}|sml(a|s)ld(|x)) {{d}}, {{e}}, {{n}}, {{m}}",
    ],
    "saturation and lanes": [
        "ssat {d}, #<1:32>, {n}, (lsl #<0:31>|asr #<1:31>)",
        "usat {d}, #<0:31>, {n}, (lsl #<0:31>|asr #<1:31>)",
        "ssat16 {d}, #<1:16>, {n}",
        "usat16 {d}, #<0:15>, {n}",
        "(qadd|qsub|qdadd|qdsub|sel) {d}, {n}, {m}",
        "(s|q|sh|u|uq|uh)(add16|sub16|asx|sax|add8|sub8) {d}, {n}, {m}",
    ],
    "single accesses": [
        f"{ACCESS} {{d}}, [({{b}}|sp), #(<0:31>|<0:124:4>|<-255:4095>)]",
        f"{ACCESS} {{d}}, [{{b}}, {{x}}(|, lsl #<0:3>)]",
        f"{ACCESS} {{d}}, ([{{b}}, #<-252:252:4>]!|[{{b}}], #<-252:252:4>)",
        f"{ACCESS}t {{d}}, [{{b}}, #<0:255>]",
        "ldr(|h|sh|b|sb) {d}, [pc, #(<0:1020:4>|<-255:4095>)]",
        "(pld|pli) [{b}, (#<-255:4095>|{x})]",
    ],
    "multiple accesses": [
        "(ldrd|strd) {d}, {e}, ([{b}, #<-1020:1020:4>](|!)|[{b}], #<-1020:1020:4>)",
        "(ldm|stm)(ia|db) {b}(|!), {list}",
        "(push|pop) {list}",
    ],
    "FPU transfers": [
        "vmov ({s}, {n}|{d}, {s}|{d}, {e}, d<0:15>|d<0:15>, {n}, {m})",
        "vmov ({d}, {e}, {pair}|{pair}, {n}, {m})",
        "vmov.f32 {s}, ({s}|#{float})",
        "vmrs ({d}|apsr_nzcv), fpscr",
        "vmsr fpscr, {n}",
        "(vldr|vstr) ({s}|d<0:15>), [({b}|sp), #<-1020:1020:4>]",
        "(vldm|vstm)(ia {b}|ia {b}!|db {b}!), {fpu_list}",
        "(vpush|vpop) {fpu_list}",
    ],
    "FPU arithmetic": [
        "(vadd|vsub|vmul|vnmul|vdiv).f32 {s}, {s}, {s}",
        "(vmla|vmls|vnmla|vnmls|vfma|vfms|vfnma|vfnms).f32 {s}, {s}, {s}",
        "(vabs|vneg|vsqrt).f32 {s}, {s}",
        "vcmp(|e).f32 {s}, ({s}|#0)",
    ],
    "FPU conversions": [
        "(vcvt(|r).(s|u)32.f32|vcvt.f32.(s|u)32) {s}, {s}",
        "vcvt(b|t).(f16.f32|f32.f16) {s}, {s}",
        "vcvt.(s|u)32.f32 {twice}, #<1:32>",
        "vcvt.(f32.(s|u)16|(s|u)16.f32) {twice}, #<0:16>",
    ],
}
# These are several instructions, or may not stand in an IT block. Each jump skips one instruction.
SKIP = "; add {e}, #1; .balign 4; 1:"
SEQUENCES = [
    "(b{condition}|b)(.n|.w) 1f" + SKIP,
    "bl 1f" + SKIP,
    "cb(|n)z r<0:7>, 1f; nop" + SKIP,
    "set {d}, 1f+1; (bx {d}|blx {d}|mov pc, {d}|push {{{d}}}; pop {{pc}})" + SKIP,
    "set {d}, 1f+1; str {d}, [{b}]; ldr pc, [{b}]" + SKIP,
    "set {d}, 1f+1; str {d}, [{b}, #4]; ldm {b}, {{{narrow}, pc}}" + SKIP,
    "set {d}, 1f+1; it {condition}; bx{condition} {d}" + SKIP,
    "it {condition}; (b|bl){condition} 1f" + SKIP,
    "and {d}, {n}, #2; add pc, {d}; nop; nop" + SKIP,
    "and {d}, {n}, #1; tbb [pc, {d}]; .byte 1, 2; nop" + SKIP,
    "and {d}, {n}, #1; tbh [pc, {d}, lsl #1]; .short 3, 2; nop" + SKIP,
    "ldrex {d}, [{b}, #8]; (|clrex;) strex {d}, {e}, [{b}, #8]; clrex",
    "(ldrexb {d}, [{b}]; strexb|ldrexh {d}, [{b}]; strexh) {d}, {e}, [{b}]",
    "ldrd {d}, {e}, 1f; b 2f; .balign 4; 1: .word <0:999999>, <0:999999>; 2:",
    ".fpu vfpv4-d16; vmov.32 (d<0:15>[<0:1>], {n}|{d}, d<0:15>[<0:1>])",  # as lacks it for the M4
    # Unicorn rounds this as FPSCR says, where the manual says always to nearest.
    "mov {d}, #0; vmsr fpscr, {d}; vcvt.f32.(s|u)32 {twice}, #<1:32>",
    "muls {narrow}, r<0:7>, {narrow}; isb",
    "msr (primask|faultmask), {n}; mrs {d}, primask; mrs {e}, faultmask; cpsie if",
    "cpsid (i|f|if); mrs {d}, primask; mrs {e}, faultmask; cpsie if",
]

EDGES = [0, 1, 2, 31, 32, 33, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF]
EXPONENTS = [
    0,
    0,
    1,
    2,
    63,
    64,
    102,
    103,
    112,
    113,
    126,
    127,
    128,
    142,
    143,
    150,
    158,
    159,
    254,
    255,
]


def integer(rng):
    def edge():
        return rng.choice(EDGES) ^ rng.choice((0, 0xFFFFFFFF))

    return rng.choice((edge(), (edge() << 16 | edge() & 0xFFFF) & 0xFFFFFFFF, rng.getrandbits(32)))


def floating(rng):
    """Near the limits of every format, and often with few bits, so that ties come up."""
    exponent = rng.choice((rng.choice(EXPONENTS), rng.randrange(120, 135), rng.randrange(256)))
    few_bits = rng.getrandbits(3) << rng.randrange(21)
    fraction = rng.choice((0, few_bits, 0x7FFFFF ^ few_bits, rng.getrandbits(23)))
    return rng.getrandbits(1) << 31 | exponent << 23 | fraction


class Writer:
    """Writes one sequence. It keeps a base and an index register apart, and may use only r0-r7."""

    def __init__(self, rng):
        self.rng = rng
        pool = list(rng.choice((range(8), [*range(13), 14])))
        rng.shuffle(pool)
        self.base, self.index, *self.free = pool

    def _operands(self):
        rng = self.rng
        d, e = rng.sample(self.free, 2)
        n, m, a = rng.choices(self.free, k=3)
        low, first, s = rng.randrange(32), rng.randrange(31), rng.randrange(32)
        byte, last = rng.getrandbits(8), rng.randint(first, 31)
        some = ", ".join(f"r{k}" for k in sorted(rng.sample(self.free, rng.randint(2, 6))))
        narrow = rng.choice([k for k in self.free if k < 8])
        registers = {"d": d, "e": e, "n": n, "m": m, "a": a, "b": self.base, "x": self.index}
        return {name: f"r{number}" for name, number in registers.items()} | {
            "s": "s<0:31>",
            "twice": f"s{s}, s{s}",
            "pair": f"s{first}, s{first + 1}",
            "narrow": f"r{narrow}",
            "list": f"{{{some}}}",
            "fpu_list": f"{{(s{first}-s{max(last, first + 1)}|d{first // 2 // 2}-d<8:15>)}}",
            "field": f"#{low}, #<1:{32 - low}>",
            "constant": byte * rng.choice((0x10001, 0x1000100, 0x1010101, 1 << rng.randrange(25))),
            "float": rng.choice((1, -1)) * rng.randint(16, 31) * 2.0 ** rng.randint(-7, 0),
            "condition": rng.choice(CONDITIONS),
        }

    def _number(self, found):
        low, high, step = (int(part or 1) for part in found.groups())
        return str(self.rng.randrange(low, high + 1, step))

    def expand(self, template):
        text, count = template.format(**self._operands()), 1
        while count:
            text, count = re.subn(r"\(([^()]*)\)", lambda f: self.rng.choice(f[1].split("|")), text)
        return re.sub(r"<(-?\d+):(\d+):?(\d*)>", self._number, text)

    def it_block(self, templates):
        first = self.rng.randrange(len(CONDITIONS))
        flips = [0, *self.rng.choices((0, 1), k=self.rng.randrange(4))]
        lines = [f"i{''.join('te'[flip] for flip in flips)} {CONDITIONS[first]}"]
        for flip in flips:
            line = self.expand(self.rng.choice(templates))
            lines.append(re.sub(r"^\w+", rf"\g<0>{CONDITIONS[first ^ flip]}", line))
        return "; ".join(lines)
