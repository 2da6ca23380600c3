"""Ring-LWE's products, packing and messages in NEON. A group is eight values, or as many bytes as
a value has bits. Each loop interleaves two groups, so that few instructions wait for the last."""

from collections.abc import Callable, Iterator, Sequence

from asmgen.neon import text
from asmgen.rlwe.parameters import Ring

LANES = 8
MODULUS, RECIPROCAL, INVERSE, R, SCALED_R = "d0[0]", "d0[1]", "d0[2]", "d0[3]", "d1[0]"
MODULI, BITS, HALVES = "q1", "q2", "q3"
TABLE, A_TABLE = "rlwe_constants", "rlwe_a_values"


def _constants(ring: Ring) -> list[int]:
    """What q0 to q3 hold."""
    q, r = ring.q, ring.centred(1 << 16)
    scalars = [q, round(2**15 / q), pow(q, -1, 1 << 16), r, round(r * 2**15 / q), 0, 0, 0]
    assert all(abs(x - (x * scalars[1] + 2**14 >> 15) * q) < q for x in range(-(2**15), 2**15))
    return [*scalars, *[q] * LANES, *(1 << k for k in range(LANES)), *[q // 2] * LANES]


def _halves(v: str) -> tuple[str, str]:
    return f"d{2 * int(v[1:])}", f"d{2 * int(v[1:]) + 1}"


class Group:
    """The steps for one group, on registers x, y and z, with t for scratch. Any halfwords will do
    as operands, but for a product's first factor, which is below 2^14."""

    def __init__(self, ring: Ring, first_register: int) -> None:
        self.bits, self.steps = ring.bits, list[Sequence[str]]()
        self.x, self.y, self.z, self.t = (f"q{first_register + k}" for k in range(4))

    def do(self, *lines: str) -> None:
        self.steps += [[line] for line in lines]

    def _move_packed(self, name: str, v: str, pointer: str) -> None:
        """No byte beyond the group is touched. It is one step, since the pointer moves."""
        low, high = _halves(v)
        last = {13: f".8 {{{high}[4]}}", 14: f".16 {{{high}[2]}}"}[self.bits]
        parts = f".8 {{{low}}}", f".32 {{{high}[0]}}", last
        self.steps.append([f"{name}{part}, [{pointer}]!" for part in parts])

    def load(self, v: str, pointer: str) -> None:
        self.do(f"vld1.16 {{{v}}}, [{pointer}]!")

    def unpack(self, v: str, pointer: str) -> None:
        (low, high), w, t = _halves(v), self.bits, self.t
        self._move_packed("vld1", v, pointer)
        self.do(f"vshl.u64 {high}, {high}, #{64 - 4 * w}", f"vsri.64 {high}, {low}, #{4 * w}")
        self.do(f"vshr.u64 {t}, {v}, #{2 * w}", f"vsli.64 {v}, {t}, #32")
        self.do(f"vshr.u32 {t}, {v}, #{w}", f"vsli.32 {v}, {t}, #16")
        self.do(f"vbic.i16 {v}, #{(1 << 16) - (1 << w):#x}")

    def pack(self, v: str) -> None:
        """Its residues, to r0."""
        (low, high), w, t = _halves(v), self.bits, self.t
        self.reduce(v)
        self.do(f"vadd.i16 {t}, {v}, {MODULI}", f"vmin.u16 {v}, {v}, {t}")
        self.do(f"vshr.u32 {t}, {v}, #16", f"vsli.32 {v}, {t}, #{w}")
        self.do(f"vshr.u64 {t}, {v}, #32", f"vsli.64 {v}, {t}, #{2 * w}")
        self.do(f"vsli.64 {low}, {high}, #{4 * w}", f"vshr.u64 {high}, {high}, #{64 - 4 * w}")
        self._move_packed("vst1", v, "r0")

    def reduce(self, v: str) -> None:
        """To a magnitude below q."""
        self.do(f"vqrdmulh.s16 {self.t}, {v}, {RECIPROCAL}", f"vmls.i16 {v}, {self.t}, {MODULUS}")

    def multiply(self) -> None:
        """x y into x, with a magnitude below q: Montgomery's product, and that times R = 2^16."""
        x, y, t = self.x, self.y, self.t
        self.do(f"vmul.i16 {t}, {x}, {y}", f"vqdmulh.s16 {x}, {x}, {y}")
        self.do(f"vmul.i16 {t}, {t}, {INVERSE}", f"vqdmulh.s16 {t}, {t}, {MODULUS}")
        self.do(f"vhsub.s16 {x}, {x}, {t}", f"vqrdmulh.s16 {t}, {x}, {SCALED_R}")
        self.do(f"vmul.i16 {x}, {x}, {R}", f"vmls.i16 {x}, {t}, {MODULUS}")

    def pack_with_product(self, mnemonic: str, y_pointer: str) -> None:
        """z, from r1, plus or minus x y."""
        self.load(self.y, y_pointer)
        self.load(self.z, "r1")
        self.multiply()
        self.reduce(self.z)
        self.do(f"{mnemonic}.i16 {self.z}, {self.z}, {self.x}")
        self.pack(self.z)

    def distance(self, v: str, pointer: str) -> None:
        """From the nearest multiple of q."""
        self.load(v, pointer)
        self.reduce(v)
        self.do(f"vabs.s16 {v}, {v}", f"vsub.i16 {self.t}, {MODULI}, {v}")
        self.do(f"vmin.s16 {v}, {v}, {self.t}")

    def store_bits(self) -> None:
        """A byte to r0, whose bits say where x + y > q / 2."""
        x, (low, high) = self.x, _halves(self.x)
        self.do(f"vadd.i16 {x}, {x}, {self.y}", f"vcgt.s16 {x}, {x}, {HALVES}")
        self.do(f"vand {x}, {x}, {BITS}", f"vpadd.i16 {low}, {low}, {high}")
        self.do(*[f"vpadd.i16 {low}, {low}, {low}"] * 2, f"vst1.8 {{{low}[0]}}, [r0]!")


def _pack(g: Group) -> None:
    g.load(g.x, "r1")
    g.pack(g.x)


def _with_a(mnemonic: str) -> Callable[[Group], None]:
    def write(g: Group) -> None:
        g.load(g.x, "r3")
        g.pack_with_product(mnemonic, "r2")

    return write


def _plus_product(g: Group) -> None:
    g.unpack(g.x, "r2")
    g.pack_with_product("vadd", "r3")


def _unpack_plus_product(g: Group) -> None:
    for v, pointer in (g.z, "r1"), (g.x, "r2"), (g.y, "r3"):
        g.unpack(v, pointer)
    g.multiply()
    g.do(f"vadd.i16 {g.z}, {g.z}, {g.x}")
    g.reduce(g.z)
    g.do(f"vst1.16 {{{g.z}}}, [r0]!")


def _add_message(g: Group) -> None:
    g.do("vld1.8 {{{}[], {}[]}}, [r1]!".format(*_halves(g.y)))
    g.load(g.x, "r2")
    g.do(f"vtst.16 {g.y}, {g.y}, {BITS}", f"vand {g.y}, {g.y}, {HALVES}")
    g.do(f"vadd.i16 {g.x}, {g.x}, {g.y}", f"vst1.16 {{{g.x}}}, [r0]!")


def _decode(g: Group) -> None:
    g.distance(g.x, "r1")
    g.do(f"vmov {g.y}, {g.x}")
    g.store_bits()


def _decode_pairs(g: Group) -> None:
    g.distance(g.x, "r1")
    g.distance(g.y, "r2")
    g.store_bits()


def functions(ring: Ring) -> Iterator[str]:
    def loop(name: str, write: Callable[[Group], None], *start: str, count: int = ring.n) -> str:
        write(one := Group(ring, 8))
        write(other := Group(ring, 12))
        pairs = zip(one.steps, other.steps, strict=True)
        lines = [*start, *text.armv7_address("r12", TABLE), "vldm r12, {d0-d7}"]
        lines += [f"mov r12, #{count // (2 * LANES)}", "1:"]
        lines += [line for first, second in pairs for line in (*first, *second)]
        lines += ["subs r12, r12, #1", "bne 1b", "bx lr"]
        return text.function(f"rlwe_{name}", f"rlwe_{name}, as rlwe_ring.h gives it", lines)

    yield loop("pack", _pack)
    yield loop("plus_a_times", _with_a("vadd"), *text.armv7_address("r3", A_TABLE))
    yield loop("minus_a_times", _with_a("vsub"), *text.armv7_address("r3", A_TABLE))
    yield loop("plus_product", _plus_product)
    yield loop("unpack_plus_product", _unpack_plus_product)
    yield loop("add_message", _add_message, "mov r2, r0")
    yield loop("decode", _decode)
    yield loop("decode_pairs", _decode_pairs, f"add r2, r1, #{ring.n}", count=ring.n // 2)
    yield "    .section .rodata\n" + text.halfwords(TABLE, _constants(ring))
    yield text.halfwords(A_TABLE, ring.a)
