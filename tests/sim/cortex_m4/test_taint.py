"""The secret tracker, an instruction at a time."""

import pytest
from bare_metal import SRAM1, Program

from mupq.board import Stop

# r0 is secret and r1 public, both 4. r2 is zero. r6 points to a secret word and then one whose
# second byte alone is secret, and r7 to public words. The flags are public, with Z set.
START = """fpu_on; set r6, SRAM1; set r7, SRAM1+64; ldr r0, [r6]
    movs r1, #4; movs r3, #0; movs r4, #0; movs r2, #0"""


def tracked(code, rest="", declared=()):
    program = Program(f"{START}\n{code}", rest)
    program.write(SRAM1, (4).to_bytes(4, "little") + bytes(252))
    spans = [range(program.label(f), program.label(f"{f}_end")) for f in declared]
    program.track_secrets(spans)
    program.mark(SRAM1, 4, True)
    program.mark(SRAM1 + 5, 1, True)
    event = program.run(10**6)
    assert (event.stop, event.frames[0]) == (Stop.IDLE, program.label("done"))
    return program


def findings(code, rest="", declared=()):
    return [kind for kind, _ in tracked(code, rest, declared).leaks()]


def r3_is_secret(code, rest="", declared=()):
    program = tracked(f"{code}\nprobe: cbz r3, 1f; nop; 1:", rest, declared)
    return ("branch", (program.label("probe"),)) in program.leaks()


# Each must make r3 secret if X is, and leave it public if X is.
FLOWS = [
    "mov r3, X",
    "mvn r3, X",
    "add r3, r1, X, lsl #2",
    "sub r3, X, #1",
    "and r3, X, r1",
    "eor r3, r1, X, ror #9",
    "lsl r3, r1, X",
    "rrx r3, X",
    "bfi r3, X, #8, #4",
    "mov r3, X; movt r3, #1",
    "pkhbt r3, r1, X, lsl #16",
    "sxtb r3, X",
    "uxtah r3, r1, X",
    "clz r3, X",
    "rev r3, X",
    "mla r3, r1, r1, X",
    "umull r4, r3, r1, X",
    "mov r4, X; umaal r4, r3, r1, r1",
    "mov r4, X; smlal r4, r3, r1, r1",
    "smlabb r3, X, r1, r1",
    "ssat r3, #2, X",
    "uadd8 r3, r1, X",
    "udiv r3, r1, X",
    # flags
    "adds r4, X, r1; adc r3, r2, r2",
    "cmp X, r1; sbc r3, r1, r1",
    "lsrs r4, X, #1; rrx r3, r2",
    "rrxs r4, X; adc r3, r2, r2",
    "lsrs r4, X, #1; lsls r4, r2; adc r3, r2, r2",
    "usub8 r4, X, r1; sel r3, r1, r2",
    "cmp X, r1; mrs r3, apsr",
    "qadd r4, X, r1; qadd r4, r1, r1; mrs r3, apsr",
    "msr apsr_nzcvq, X; adc r3, r2, r2",
    # selections, whether they happen or not
    "cmp X, #4; it eq; moveq r3, #1",
    "cmp X, #4; it ne; movne r3, #1",
    "cmp X, #4; it ne; umullne r3, r4, r1, r1",
    "cmp X, #4; it eq; umulleq r3, r4, r1, r1",
    "cmp X, #4; it ne; cmpne r1, r1; adc r3, r2, r2",
    "cmp X, #4; it ne; vmovne s0, r1; vmov r3, s0",
    "mov r3, X; it ne; movne r3, #0",
    # memory
    "str X, [r7]; ldr r3, [r7]",
    "strb X, [r7, #3]; ldr r3, [r7]",
    "strh X, [r7, #1]; ldrsb r3, [r7, #2]",
    "str X, [r7], #4; ldr r3, [r7, #-4]!",
    "strd r2, X, [r7]; ldrd r4, r3, [r7]",
    "push {X, r2}; pop {r3, r4}",
    "ldrex r4, [r7]; strex r4, X, [r7]; ldrex r3, [r7]",
    "set r5, CCM; str X, [r5]; ldr r3, [r5]",
    "set r5, SRAM2; str X, [r5]; ldr r3, [r5]",
    "ldr r3, [r7, X]",
    "set r5, 0x08000000; ldrb r3, [r5, X]",
    "str r2, [r7, X]; ldr r3, [r7, #4]",
    # the FPU
    "vmov s31, X; vmov s1, s31; vmov r3, s1",
    "vmov s2, s3, r2, X; vmov r4, r3, d1",
    "vmov s17, X; vpush {d8}; vpop {s0, s1}; vmov r3, s1",
    "vmov s0, X; vstr s0, [r7]; vldr s5, [r7]; vmov r3, s5",
    "vmov s0, X; vneg.f32 s1, s0; vcvt.f32.s32 s2, s1; vmov r3, s2",
    "vmov s0, X; vfma.f32 s0, s1, s2; vmov r3, s0",
    "vmov s0, X; vcmp.f32 s0, #0; vmrs apsr_nzcv, fpscr; adc r3, r2, r2",
    "vmov s0, X; vmul.f32 s1, s0, s0; vcmp.f32 s2, #0; vmrs r3, fpscr",
]


@pytest.mark.parametrize("flow", FLOWS)
def test_a_secret_flows(flow):
    assert r3_is_secret(flow.replace("X", "r0"))
    assert findings(flow.replace("X", "r1") + "; cbz r3, 1f; nop; 1:") == []


@pytest.mark.parametrize(
    "code",
    [
        "mov r3, r0; movs r3, #1",
        "mov r3, r0; ldr r3, [r7]",
        "mov r3, r0; umull r3, r4, r1, r1",
        "eor r3, r0, r0",
        "sub r3, r0, r0",
        "str r1, [r6]; ldr r3, [r6]",
        "ldrb r3, [r6, #4]",
        "ldrh r3, [r6, #6]",
        "ldr r3, [r6, #4]; uxtb r3, r3",
        "ldr r3, [r6, #4]; lsrs r3, #16",
        "ldr r3, [r6, #4]; bic r3, #0xFF00",
        "ldr r3, [r6, #4]; str r3, [r7]; ldrb r3, [r7, #2]",
        "strb r0, [r7]; ldrb r3, [r7, #1]",
        "push {r0, r1}; pop {r2, r3}",
        "strd r0, r1, [r7]; ldrd r4, r3, [r7]",
        "vmov s0, s1, r0, r1; vmov r4, r3, d0",
        "vmov s0, r0; vmul.f32 s1, s0, s0; vcmp.f32 s2, #0; vmrs apsr_nzcv, fpscr; adc r3, r2, r2",
        "it ne; movne r3, r0",
        "mov r3, r6; ldr r4, [r3], #4",
        "qadd r4, r0, r0; msr apsr_nzcvq, r2; mrs r3, apsr",
        "qadd r4, r0, r0; mrs r4, apsr; msr apsr_nzcvq, r4; adc r3, r2, r2",
    ],
)
def test_what_is_public_stays_so(code):
    assert not r3_is_secret(code)


FLAGS_OF = {"eq": "Z", "cs": "C", "mi": "N", "vs": "V", "hi": "CZ", "ge": "NV", "gt": "NZV"}


@pytest.mark.parametrize(
    ("code", "secret_flags"),
    [
        ("adds r3, r0, r1", "NZCV"),
        ("ands r3, r0, r1", "NZ"),
        ("muls r3, r0, r3", "NZ"),
        ("lsls r3, r0, #1", "NZC"),
        ("tst r0, #1", "Z"),
        ("adds r3, r0, r1; movs r3, #1", "CV"),
        ("adds r3, r0, r1; lsrs r3, r1, #1", "V"),
        ("adds r3, r0, r1; teq r1, r2", "CV"),
        ("adds r3, r0, r1; cmp r1, r2", ""),
        ("add r3, r0, r1", ""),
    ],
)
def test_each_flag_is_tracked_apart(code, secret_flags):
    program = tracked(code + "".join(f"; on_{c}: b{c} 1f; 1:" for c in FLAGS_OF))
    expected = [program.label(f"on_{c}") for c in FLAGS_OF if {*FLAGS_OF[c]} & {*secret_flags}]
    assert [frames[0] for _, frames in program.leaks()] == expected


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("cmp X, #4; beq 1f; 1:", "branch"),
        ("cmp X, #4; bne 1f; 1:", "branch"),
        ("cbnz X, 1f; nop; 1:", "branch"),
        ("set r3, 1f-3; add r3, X; bx r3; 1:", "branch"),
        ("set r3, 1f-3; add r3, X; push {r3}; pop {pc}; 1:", "branch"),
        ("tbb [pc, X]; .byte 3, 3, 3, 3, 3, 3", "branch"),
        ("add pc, X; nop; nop; nop", "branch"),
        ("cmp X, #4; it ne; bxne lr", "branch"),
        ("cmp X, #4; it eq; ldreq r3, [r7]", "branch"),
        ("cmp X, #4; it ne; strne r1, [r7]", "branch"),
        ("cmp X, #4; it ne; udivne r3, r1, r1", "branch"),
        ("ldrb r3, [r7, X]", "address"),
        ("add r3, r7, X; str r1, [r3]", "address"),
        ("add r3, r7, X; ldm r3, {r4, r5}", "address"),
        ("add r3, r7, X; vldr s0, [r3]", "address"),
        ("udiv r3, X, r1", "division"),
        ("sdiv r3, r1, X", "division"),
        ("vmov s0, X; vdiv.f32 s1, s2, s0", "division"),
    ],
)
def test_a_leak_is_reported(code, kind):
    assert findings(code.replace("X", "r0")) == [kind]
    assert findings(code.replace("X", "r1")) == []


def test_a_selection_is_no_leak():
    assert (
        findings("cmp r0, r1; ite lo; movlo r3, r1; movhs r3, r2; usub8 r4, r0, r1; sel r3, r1, r2")
        == []
    )


def test_a_leak_is_reported_once_with_its_callers():
    program = tracked(
        "1: bl lookup; back: subs r1, #1; bne 1b", "function lookup; ldr r3, [r7, r0]; bx lr"
    )
    assert program.leaks() == [("address", (program.label("lookup"), program.label("back")))]


def marker(text):
    return (
        f"""9: nop.w; .pushsection .debug_pkm4_markers; .4byte 9b; .asciz "{text}"; .popsection"""
    )


@pytest.mark.parametrize(
    ("text", "code", "secret"),
    [
        ("public r0;#4", "mov r3, r0", False),
        ("public r0;#4", "ldr r3, [r6]", True),
        ("secret ip;#4", "mov r3, r12", True),
        ("secret r1;#4", "mov r3, r1", True),
        ("public [r6];r1", "ldr r3, [r6]", False),
        ("public [r6];r1", "ldr r3, [r6, #4]", True),
        ("public [r6, #1];#3", "ldr r3, [r6]", True),
        ("public [r7, #-59];#1", "ldr r3, [r6, #4]", False),
        ("secret [r7];#1", "ldr r3, [r7]", True),
    ],
)
def test_markers(text, code, secret):
    assert r3_is_secret(f"{marker(text)}; {code}") == secret


@pytest.mark.parametrize(
    "code",
    [
        "mov r3, X; svc #0",
        "mov r12, X; svc #0; mov r3, r12",
        "cmp X, #1; svc #0; adc r3, r2, r2",
        "vmov s3, X; svc #0; vmov r3, s3",
    ],
)
def test_an_exception_neither_loses_nor_spreads_a_secret(code):
    handler = "function svcall; mov r3, Y; mov r12, Y; vmov s3, Y; cmp Y, #0; bx lr"
    assert r3_is_secret(code.replace("X", "r0"), handler.replace("Y", "r1"))
    assert not r3_is_secret(code.replace("X", "r1"), handler.replace("Y", "r0"))


SAMPLER = """function sampler; push {r4, lr}; mov lr, r0; cbz r0, 1f; bl inner; 1: str r1, [r7]
    movs r4, #1; movs r5, #1; pop {r4, pc}; sampler_end:
    function inner; ldr r12, [r7, r0]; bx lr"""


def test_declared_code_and_what_it_calls_report_nothing():
    assert findings("bl sampler", SAMPLER) == ["branch", "address"]
    assert findings("bl sampler", SAMPLER, ["sampler"]) == []
    assert findings("bl sampler; bl inner", SAMPLER, ["sampler"]) == ["address"]


@pytest.mark.parametrize(
    ("code", "secret"), [("mov r3, r5", True), ("ldr r3, [r7]", True), ("mov r3, r4", False)]
)
def test_all_that_declared_code_writes_is_secret_but_what_it_restores(code, secret):
    assert r3_is_secret(f"bl sampler; {code}", SAMPLER, ["sampler"]) == secret
