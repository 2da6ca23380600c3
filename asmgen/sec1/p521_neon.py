"""The field of P-521 in 18 limbs of 29 bits. Limbs k and k + 9 share a register.

As 2^522 is 2, a product wraps round with a doubled factor. Limbs stay below 2^29 + 2^8, so the 35
products' worth of a column stay below 2^64."""

from collections.abc import Iterator

from asmgen.neon import text

BITS, PAIRS = 29, 9
SUMS = range(7, 16)  # q registers
A, WIDE = range(PAIRS), "q5"  # the first factor in d0 to d8, and a temporary


def limbs(x: int) -> list[int]:
    return [x >> BITS * (k // 2 + k % 2 * PAIRS) & (1 << BITS) - 1 for k in range(2 * PAIRS)]


class Columns:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._started: set[int] = set()

    def add(self, k: int, vector: str, scalar: str) -> None:
        name = "vmlal" if k in self._started else "vmull"
        self.lines.append(f"{name}.u32 q{SUMS[k]}, {vector}, {scalar}")
        self._started.add(k)

    def carried(self) -> list[str]:
        """The low lane's carry enters the high one, and the high lane's is doubled."""
        lines, first = (
            [*self.lines, f"vmvn.i32 q6, #0x{0xFFFFFFFF ^ (1 << BITS) - 1:X}"],
            2 * SUMS[0],
        )
        for k in A:
            lines += [f"vsra.u64 q{SUMS[k + 1]}, q{SUMS[k]}, #{BITS}"] if k < PAIRS - 1 else []
            lines.append(f"vmovn.i64 d{k}, q{SUMS[k]}")
        lines += [f"vshr.u64 {WIDE}, q{SUMS[-1]}, #{BITS}", "vand d8, d8, d12"]
        lines += [f"vand q{k}, q{k}, q6" for k in range(4)]
        lines += [f"vadd.i64 d{first}, d11, d11", f"vmov d{first + 1}, d10"]
        lines += [f"vaddw.u32 {WIDE}, q{SUMS[0]}, d0", f"vshrn.i64 d9, {WIDE}, #{BITS}"]
        lines += [f"vmovn.i64 d0, {WIDE}", "vadd.i32 d1, d1, d9", "vand d0, d0, d12"]
        return [*lines, "vstm r0, {d0-d8}"]


def _wrapped(plain: str, doubled: str, turned: str) -> list[str]:
    """From (x, y): (2 x, 2 y) and (2 y, x), which are its multiples by 2^522 and 2^261."""
    return [f"vadd.i32 {doubled}, {plain}, {plain}", f"vext.32 {turned}, {doubled}, {plain}, #1"]


def _multiply() -> list[str]:
    columns = Columns()
    columns.lines += ["vldm r1, {d0-d8}", "vldr d9, [r2]"]
    for j in A:
        plain, ahead = ("d9", "d10")[:: -1 if j % 2 else 1]
        columns.lines += [f"vldr {ahead}, [r2, #{8 * j + 8}]"] if j < PAIRS - 1 else []
        columns.lines += _wrapped(plain, "d11", "d12")
        for lane, (low, high) in enumerate(((plain, "d12"), ("d12", "d11"))):
            for i in A:
                columns.add((i + j) % PAIRS, low if i + j < PAIRS else high, f"d{i}[{lane}]")
    return columns.carried()


def _square() -> list[str]:
    """d0 to d8 fill with the doubled limbs, each of which meets the limbs above it."""
    columns = Columns()
    columns.lines.append("vldr d9, [r1]")
    for j in A:
        plain, ahead = ("d9", "d10")[:: -1 if j % 2 else 1]
        columns.lines += [f"vldr {ahead}, [r1, #{8 * j + 8}]"] if j < PAIRS - 1 else []
        columns.lines += _wrapped(plain, f"d{j}", "d12")
        for lane, (low, high) in enumerate(((plain, "d12"), ("d12", f"d{j}"))):
            for i in range(j + 1):
                scalar = f"{plain if i == j else f'd{i}'}[{lane}]"
                columns.add((i + j) % PAIRS, low if i + j < PAIRS else high, scalar)
    return columns.carried()


def _negated(first: int) -> Iterator[str]:
    """4 p - b, limb by limb, in nine d registers from an even one."""
    yield from (
        f"vldm r2, {{d{first}-d{first + 8}}}",
        "vmvn.i32 q6, #0xC0000000",
        "vmov.i32 q5, #1",
    )
    yield from ("vsub.i32 q6, q6, q5", "vmov.i64 d10, #0xFFFFFFFF", "vshl.i32 d10, d10, #1")
    yield from (f"vsub.i32 q{first // 2 + k}, q6, q{first // 2 + k}" for k in range(5))
    yield f"vadd.i32 d{first}, d{first}, d10"  # its lowest limb is 2 less than the others


def _sum(subtracts: bool) -> list[str]:
    """All limbs pass their carries on at once."""
    lines = ["vldm r1, {d0-d8}", *(_negated(16) if subtracts else ["vldm r2, {d16-d24}"])]
    lines += [f"vadd.i32 q{8 + k}, q{8 + k}, q{k}" for k in range(5)]
    lines += [f"vshr.u32 d10, d24, #{BITS}", f"vmvn.i32 q6, #0x{0xFFFFFFFF ^ (1 << BITS) - 1:X}"]
    lines += [*(f"vand q{k}, q{8 + k}, q6" for k in range(5)), *_wrapped("d10", "d11", "d10")]
    lines += [f"vsra.u32 d{k}, d{15 + k}, #{BITS}" for k in range(1, PAIRS)]
    return [*lines, "vadd.i32 d0, d0, d10", "vstm r0, {d0-d8}"]


def _combine() -> list[str]:
    columns = Columns()
    columns.lines += [*_negated(0), "lsr r2, r3, #8", "and r3, r3, #255", "vmov d10, r3, r2"]
    for k in A:
        columns.add(k, f"d{k}", "d10[1]")
    columns.lines.append("vldm r1, {d0-d8}")
    for k in A:
        columns.add(k, f"d{k}", "d10[0]")
    return columns.carried()


def assembly(generator: str) -> str:
    kernels = {
        "mul": ("a b", _multiply()),
        "sqr": ("a^2", _square()),
        "add": ("a + b", _sum(False)),
        "sub": ("a - b", _sum(True)),
        "combine_packed": ("f a - g b, where factors = f + 256 g", _combine()),
    }
    made = (
        text.armv7_function(f"fe521_{n}", f"c = {f}", lines) for n, (f, lines) in kernels.items()
    )
    return text.file(generator, text.ARMV7, *made)
