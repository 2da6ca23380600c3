"""Fp and Fp2 = Fp(i) in Montgomery form, for any odd modulus, as asmgen.field's header has them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs import Claim, Proof, Value, claim
from proofs.claims import fields

Element = Sequence[Value]  # its real part, and in Fp2 its imaginary one


def times(a: Element, b: Element) -> Element:
    if len(a) == 1:
        return [a[0] * b[0]]
    return [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]


@dataclass(frozen=True)
class Field:
    """A lazy one takes factors below 12 p, gives products below 2 p, and leaves sums unreduced.
    In any other, all inputs and results are below p."""

    name: str
    modulus: int
    is_lazy: bool
    has_fp2: bool

    @property
    def words(self) -> int:
        return -(-self.modulus.bit_length() // 32)

    @property
    def radix(self) -> int:
        return 1 << 32 * self.words

    def _prefix(self, parts: int) -> str:
        return f"{self.name}_fp" if parts == 1 else f"{self.name}_fp2"

    def _inputs(self, p: Proof, name: str, parts: int, below: int) -> Element:
        return [p.input(name, self.words, below) for _ in range(parts)]

    def _factor(self, p: Proof, name: str, parts: int) -> Element:
        return self._inputs(p, name, parts, self.modulus * (12 if self.is_lazy else 1))

    def _product(self, p: Proof, a: Element, b: Element) -> None:
        for formula in times(a, b):
            p.congruent((c := p.output("c", self.words)) * self.radix, formula, self.modulus)
            p.below(c, self.modulus * (2 if self.is_lazy else 1))

    def _sum(self, p: Proof, name: str, a: Element, b: Element, sign: int) -> None:
        for x, y in zip(a, b, strict=True):
            c = p.output(name, self.words)
            if self.is_lazy:
                p.equal(c, x + y if sign == 1 else x - y + 4 * self.modulus)
            else:
                p.congruent(c, x + y * sign, self.modulus)
                p.below(c, self.modulus)

    def _terms(self, p: Proof, parts: int, lazy_bounds: Sequence[int]) -> Iterator[Element]:
        for name, bound in zip("ab", lazy_bounds, strict=True):
            yield self._inputs(p, name, parts, bound if self.is_lazy else self.modulus)

    def _products(self, parts: int) -> Iterator[Claim]:
        name = self._prefix(parts)

        @claim(f"{name}_mul", fields.TWO_INPUTS)
        def montgomery_product(p: Proof) -> None:
            self._product(p, self._factor(p, "a", parts), self._factor(p, "b", parts))
            p.call("c", "a", "b")

        @claim(f"{name}_sqr", fields.ONE_INPUT)
        def montgomery_square(p: Proof) -> None:
            self._product(p, a := self._factor(p, "a", parts), a)
            p.call("c", "a")

        yield from (montgomery_product, montgomery_square)
        if parts == 1:
            return

        @claim(f"{name}_mul_by", fields.ONE_INPUT, covers=[f"{name}_prepare"])
        def product_with_a_factor(p: Proof) -> None:
            self._product(p, self._factor(p, "a", parts), self._factor(p, "b", parts))
            p.call_first(f"{name}_prepare", "f", 6 * self.words, "f", "b")
            p.call("c", "a", "f")

        yield product_with_a_factor

    def _sums(self, parts: int) -> Iterator[Claim]:
        name, of_difference = (
            self._prefix(parts),
            (self.radix - 4 * self.modulus, 4 * self.modulus + 1),
        )
        are_alike = () if self.is_lazy else ("a=b", "c=a=b")

        @claim(f"{name}_add", fields.TWO_INPUTS)
        def field_sum(p: Proof) -> None:
            a, b = self._terms(p, parts, [self.radix // 2] * 2)
            self._sum(p, "c", a, b, 1)
            p.call("c", "a", "b")

        @claim(f"{name}_sub", ("c=a", "c=b", *are_alike))
        def field_difference(p: Proof) -> None:
            a, b = self._terms(p, parts, of_difference)
            self._sum(p, "c", a, b, -1)
            p.call("c", "a", "b")

        yield from (field_sum, field_difference)
        if parts == 1:
            return

        @claim(f"{name}_add_sub", ("c=a", "c=b", "d=a", "d=b", "c=a, d=b", "c=b, d=a"))
        def sum_and_difference(p: Proof) -> None:
            a, b = self._terms(p, parts, of_difference)
            self._sum(p, "c", a, b, 1)
            self._sum(p, "d", a, b, -1)
            p.call("c", "d", "a", "b")

        yield sum_and_difference

    def claims(self) -> list[Claim]:
        @claim(f"{self.name}_fp_reduce", fields.ONE_INPUT)
        def reduction(p: Proof) -> None:
            a, c = (
                p.input("a", self.words, min(2 * self.modulus, self.radix)),
                p.output("c", self.words),
            )
            p.call("c", "a")
            p.congruent(c, a, self.modulus)
            p.below(c, self.modulus)

        found = [reduction, fields.swap(f"{self.name}_fp_swap", self.words)]
        for parts in (1, 2) if self.has_fp2 else (1,):
            found += (*self._products(parts), *self._sums(parts))
        return found

    def conversion(self) -> Claim:
        """A product with R^2 takes any number into Montgomery form."""

        @claim(f"{self.name}_fp_mul", ("c=a", "c=b"), cases=("ab", "ba"))
        def product_with_any_number(p: Proof, names: str) -> None:
            wide, reduced = (
                p.input(names[0], self.words),
                p.input(names[1], self.words, self.modulus),
            )
            self._product(p, [wide], [reduced])
            p.call("c", "a", "b")

        return product_with_any_number
