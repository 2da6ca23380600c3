"""Products of transformed polynomials. Montgomery's reduction divides each by 2^32."""

from asmgen.lattice import uniform
from asmgen.lattice.uniform import CANDIDATE, LANES, OUT
from asmgen.m4 import Function
from asmgen.m4.loop import Loop, constant, function
from asmgen.mldsa.ring import N, Q

MINUS_INVERSE = pow(-Q, -1, 2**32)
TURN = 8


def bound(terms: int, left: int, right: int) -> int:
    """Of a sum of that many products, reduced, from the bounds of the factors."""
    assert terms * left * right + (Q << 31) < 2**63
    return (terms * left * right >> 32) + Q // 2 + 2


def inner_product(name: str, terms: int) -> Function:
    loop = Loop(N // TURN, dict.fromkeys(("r0", "r1", "r2"), 4 * TURN))
    loop.may_alias("r0", "r1", "r2")
    q, minus_inverse = loop.pinned(Q), loop.pinned(MINUS_INVERSE)
    # A load reaches 4095 bytes, so later terms have pointers of their own.
    far = {"r1": "r3", "r2": "r12"} if terms > 4 else {}
    for near, pointer in far.items():
        loop.steps[pointer] = 4 * TURN
        loop.before.append(f"add.w {pointer}, {near}, #4096")
    for k in range(TURN):
        for term in range(terms):
            a, b = (loop.word(far[p] if term > 3 else p, k + term % 4 * N) for p in ("r1", "r2"))
            if term == 0:
                low, high = loop.long("smull", a, b)
            else:
                low, high = loop.long("smlal", low, high, a, b)
        loop.set_word(
            "r0", k, loop.long("smlal", low, high, loop.op("mul", low, minus_inverse), q)[1]
        )
    contract = f"void {name}(poly *c, const poly a[{terms}], const poly b[{terms}])"
    contract += "\n  c = a . b; c may be a or b"
    return function(name, contract, [loop])


def add_sampled(name: str) -> Function:
    """Each candidate is multiplied as it comes, so the matrix is never stored."""
    factors, minus_inverse = "r8", "r9"
    before = [f"mov.w {factors}, r3", f"add.w r3, {LANES}, #{uniform.RATE}"]
    before += constant(minus_inverse, MINUS_INVERSE)
    take = [
        f"cmp.n {CANDIDATE}, {uniform.Q}",
        "bhs.n 3f",
        f"ldr.w r10, [{factors}], #4",
        f"ldr.w r11, [{OUT}]",
        f"smull r3, r10, {CANDIDATE}, r10",
        f"mul {CANDIDATE}, r3, {minus_inverse}",
        f"smlal r3, r10, {CANDIDATE}, {uniform.Q}",
        "add.w r11, r11, r10",
        f"str.w r11, [{OUT}], #4",
        "3:",
    ]
    contract = f"""
int32_t *{name}(int32_t *sum, const int32_t *end, const uint64_t *block, const int32_t *f)
  Adds to the sum f times what one block of SHAKE128 gives, until it reaches `end`, and returns how
  far it came. It may go on for seven more words of both.
"""
    return uniform.function(name, contract, Q, 24, take, before)
