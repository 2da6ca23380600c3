"""The lanes of the leakage check against the core, and their samples against the model."""

import random
import struct
from types import SimpleNamespace

import numpy as np
import pytest
from bare_metal import SRAM1, Program
from random_code import CLASSES, SEQUENCES, Writer, floating, integer

from mupq.board import Stop
from mupq.board.campaigns import CHANNELS, LANES, Span, Tracer
from mupq.board.simulator import LR, PC, S0, SP
from mupq.errors import Failure

STACK, BASE = SRAM1 + 0x5000, SRAM1 + 0x2000
MEMORY = Span(SRAM1, 0x9000)
REGISTERS = [*range(13), *range(S0, S0 + 32)]
SPANS = [Span(number, 4) for number in REGISTERS]
EVERYTHING = [template for templates in CLASSES.values() for template in templates]
# The lanes share the masks of interrupts, and have no exclusive monitor.
JUMPS = [text for text in SEQUENCES if "primask" not in text and "clrex" not in text]
# What excluded code leaves below its first SP is forgotten, so this code works above that.
PROLOGUE = """add sp, #0x2000
    vmov lr, s0; msr apsr_nzcvqg, lr; vmov lr, s1; vmsr fpscr, lr; vmov lr, s2"""
EPILOGUE = f"""push {{r0-r12, lr}}; mrs r0, apsr; vmrs r1, fpscr; mov r2, sp
    set r3, {STACK}; mov sp, r3; set lr, done + 1; bx lr"""


def begin(code, label, memory=b""):
    board = Program("fpu_on; vmov s0, s0", f"{code}; .space 8192")
    assert board.run(1000).stop == Stop.IDLE
    enter(board, label, memory)
    return board


def enter(board, label, memory):
    board.write(SRAM1, memory)
    for number, value in (SP, STACK), (LR, board.label("done") | 1), (PC, board.label(label)):
        board.set_register(number, value)


def tracer(board, inputs, outputs=(), excluded=()):
    library = SimpleNamespace(board=board, image=board.image, returns_to=board.label("done"))
    return Tracer(library, inputs, outputs, excluded, limit=10_000)


def as_inputs(rows):
    return np.array(rows, "<u4").view(np.uint8)


@pytest.mark.parametrize("seed", [0, *(pytest.param(k, marks=pytest.mark.full) for k in (1, 2, 3))])
def test_each_lane_ends_as_the_core_does(seed):
    """The code is excluded, so that the lanes may take their own paths."""
    rng, writers, texts = random.Random(seed), [], []

    def piece(writer):
        if (kind := rng.randrange(4)) == 0:
            return writer.it_block(EVERYTHING)
        return writer.expand(rng.choice(JUMPS if kind == 1 else EVERYTHING))

    while len(writers) < 250:
        if LR not in ((writer := Writer(rng)).base, writer.index):
            writers.append(writer)
            texts.append("; ".join(piece(writer) for _ in range(10)))
    code = "\n".join(f"c{k}: {PROLOGUE}; {text}; {EPILOGUE}" for k, text in enumerate(texts))
    memory, core, lanes = rng.randbytes(MEMORY.size), begin(code, "c0"), begin(code, "c0")
    for k, (writer, text) in enumerate(zip(writers, texts, strict=True)):
        states = [
            [(floating if n >= S0 + 2 else integer)(rng) for n in REGISTERS] for _ in range(6)
        ]
        for state in states:  # in half of the sequences, each lane has addresses of its own
            state[writer.base] = BASE + k % 2 * 4 * rng.randrange(8)
            state[writer.index] = rng.randrange(99) if k % 2 else k % 99
        enter(lanes, f"c{k}", memory)
        one = tracer(lanes, SPANS, [*SPANS, MEMORY], [lanes.label(f"c{k}")])
        inputs = as_inputs(states)
        _, outputs = one.samples(one.learn(inputs, 0), inputs, 0, np.arange(0))
        for state, output in zip(states, outputs, strict=True):
            enter(core, f"c{k}", memory)
            for number, value in zip(REGISTERS, state, strict=True):
                core.set_register(number, value)
            assert core.run(10_000).stop == Stop.IDLE
            words = struct.pack(f"<{len(REGISTERS)}I", *core.registers(*REGISTERS))
            assert output.tobytes() == words + core.read(*MEMORY), text


def test_the_samples_are_those_of_the_model():
    code = """f: eors r2, r0, r1, ror #8; str r2, [sp]; strb r1, [sp]; ldrd r0, r3, [sp]
        umull r4, r5, r1, r2; it mi; movmi r1, #5; bx lr"""
    rng, paint = random.Random(1), 0xA5A5A5A5
    pairs = [(integer(rng), integer(rng)) for _ in range(LANES + 7)]
    one, inputs = tracer(begin(code, "f"), SPANS[:2]), as_inputs(pairs)
    path = one.learn(inputs, 0)
    samples, _ = one.samples(path, inputs, 0, np.arange(len(path) * len(CHANNELS)))
    for (a, b), trace in zip(pairs, samples, strict=True):
        c = a ^ (b >> 8 | b << 24) % 2**32
        flags = c >> 31 << 3 | (c == 0) << 2 | (b >> 7 & 1) << 1
        byte, word, (high, low) = b & 255, c & ~255 | b & 255, divmod(b * c, 2**32)
        stored = {"port B": b ^ c, "weight": c, "bus": c, "store": c, "memory": c ^ paint}
        loaded = {"port B": b, "weight": word, "bus": byte ^ word, "load": word}
        moved = {"port B": c ^ 5, "weight": 5, "result": high ^ 5, "register": b ^ 5}
        rows = [
            {"port A": a, "port B": b, "weight": c, "result": c, "register": c, "flags": flags},
            stored | {"port A": a ^ STACK},
            {"port B": b ^ c, "weight": byte}
            | {"bus": c ^ byte, "store": c ^ byte, "memory": c & 255 ^ byte},
            loaded | {"result": c ^ word, "register": a ^ word},
            dict.fromkeys(("bus", "load", "result"), word ^ paint)
            | {"weight": paint, "register": paint},
            {
                "port A": STACK ^ b,
                "port B": c,
                "weight": low,
                "result": paint ^ low,
                "register": low,
            },
            {"weight": high, "result": low ^ high, "register": high},
            {},
            moved if c >> 31 else {},
        ]
        due = [[row.get(channel, 0).bit_count() for channel in CHANNELS] for row in rows]
        assert trace.reshape(-1, len(CHANNELS))[:-1].tolist() == due
    sums, wide = np.zeros((samples.shape[1], 2), np.uint32), samples.astype(int)
    one.add_up(path, inputs, 0, sums)
    assert sums.T.tolist() == [wide.sum(axis=0).tolist(), (wide**2).sum(axis=0).tolist()]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("b .", "time limit"),
        ("svc 0", "system call"),
        ("udf 0", "undefined instruction"),
        ("set r0, 0x22000000; ldr r0, [r0]", "bit-band"),
        ("set r0, 0x30000000; ldr r0, [r0]", "bus error"),
        ("adr r0, f; str r0, [r0]", "bus error"),
        ("adr r0, f; bx r0", "even address"),
    ],
)
def test_what_cannot_be_traced_is_named(code, cause):
    with pytest.raises(Failure, match=cause):
        tracer(begin(f".balign 4; f: {code}; bx lr", "f"), SPANS[:1]).learn(as_inputs([[0]]), 0)
