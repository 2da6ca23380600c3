"""SIKE's Fp and Fp2 in Montgomery form, with the bounds of sike_field.h."""

from collections.abc import Iterator, Sequence

from proofs import Claim, Proof, Value, claim
from proofs.claims import fields

EXPONENTS = {434: (216, 137), 503: (250, 159), 610: (305, 192), 751: (372, 239)}
OWN_KERNELS = ("610compressed", "751compressed")  # the other compressed sets have the plain ones


def _products(name: str, parts: int, prime: int, words: int) -> Iterator[Claim]:
    def check(p: Proof, c: Sequence[Value], a: Sequence[Value], b: Sequence[Value]) -> None:
        due = (
            [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]] if parts == 2 else [a[0] * b[0]]
        )
        for part, formula in zip(c, due, strict=True):
            p.congruent(part * 2 ** (32 * words), formula, prime)
            p.below(part, 2 * prime)

    @claim(f"{name}_mul", fields.TWO_INPUTS)
    def montgomery_product(p: Proof) -> None:
        a, b = ([p.input(one, words, 12 * prime) for _ in range(parts)] for one in "ab")
        c = [p.output("c", words) for _ in range(parts)]
        p.call("c", "a", "b")
        check(p, c, a, b)

    @claim(f"{name}_sqr", fields.ONE_INPUT)
    def montgomery_square(p: Proof) -> None:
        a = [p.input("a", words, 12 * prime) for _ in range(parts)]
        c = [p.output("c", words) for _ in range(parts)]
        p.call("c", "a")
        check(p, c, a, a)

    yield from (montgomery_product, montgomery_square)
    if parts == 1:
        return

    @claim(f"{name}_mul_by", fields.ONE_INPUT, covers=[f"{name}_prepare"])
    def product_with_a_factor(p: Proof) -> None:
        a, b = ([p.input(one, words, 12 * prime) for _ in range(parts)] for one in "ab")
        c = [p.output("c", words) for _ in range(parts)]
        p.call_first(f"{name}_prepare", "f", 6 * words, "f", "b")
        p.call("c", "a", "f")
        check(p, c, a, b)

    yield product_with_a_factor


def _sums(name: str, parts: int, prime: int, words: int) -> Iterator[Claim]:
    radix = 2 ** (32 * words)

    def operands(p: Proof, *bounds: int) -> Iterator[tuple[Value, ...]]:
        """Part by part."""
        rows = (
            [p.input(n, words, b) for _ in range(parts)] for n, b in zip("ab", bounds, strict=True)
        )
        return zip(*rows, [p.output("c", words) for _ in range(parts)], strict=True)

    @claim(f"{name}_add", fields.TWO_INPUTS)
    def plain_sum(p: Proof) -> None:
        for a, b, c in operands(p, radix // 2, radix // 2):
            p.equal(c, a + b)
        p.call("c", "a", "b")

    @claim(f"{name}_sub", ("c=a", "c=b"))
    def difference_plus_4p(p: Proof) -> None:
        for a, b, c in operands(p, radix - 4 * prime, 4 * prime + 1):
            p.equal(c, a - b + 4 * prime)
        p.call("c", "a", "b")

    yield from (plain_sum, difference_plus_4p)
    if parts == 1:
        return

    @claim(f"{name}_add_sub", ("c=a", "c=b", "d=a", "d=b", "c=a, d=b", "c=b, d=a"))
    def sum_and_difference(p: Proof) -> None:
        for a, b, c in operands(p, radix - 4 * prime, 4 * prime + 1):
            p.equal(c, a + b)
            p.equal(p.output("d", words), a - b + 4 * prime)
        p.call("c", "d", "a", "b")

    yield sum_and_difference


def field(name: str, prime: int) -> list[Claim]:
    """Also for what asmgen.field writes for another prime with ten spare bits or so."""
    words = -(-prime.bit_length() // 32)

    @claim(f"{name}_fp_reduce", fields.ONE_INPUT)
    def reduction(p: Proof) -> None:
        a, c = p.input("a", words, 2 * prime), p.output("c", words)
        p.call("c", "a")
        p.congruent(c, a, prime)
        p.below(c, prime)

    found = [reduction, fields.swap(f"{name}_fp_swap", words)]
    for parts, prefix in ((1, f"{name}_fp"), (2, f"{name}_fp2")):
        found += (*_products(prefix, parts, prime, words), *_sums(prefix, parts, prime, words))
    return found


def claims() -> Iterator[tuple[str, Claim]]:
    for name in (*map(str, EXPONENTS), *OWN_KERNELS):
        two, three = EXPONENTS[int(name[:3])]
        for one in field("sike", 2**two * 3**three - 1):
            yield f"crypto_kem/sikep{name}/m4", one
