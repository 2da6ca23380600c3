"""Words as 32 polynomials over GF(2), for code that works on single bits.

The code and the standard's formula both run here, and must give the very same polynomials. Bits
that are added become one atom, and the bits of a sum become new unknowns. Equal questions get equal
answers, and a form does not remember the order of its additions."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence

from proofs.booleans import Booleans
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.values import in_order
from proofs.vectors import Vector
from proofs.words import RADIX, Bits, Content, Words


def _least(form: Form) -> Form:
    """The same for all forms that are equal modulo 2^32."""
    half = RADIX // 2
    terms = {atom: r for atom, c in form.terms.items() if (r := (c + half) % RADIX - half)}
    return Form(form.constant % RADIX, terms)


def word_of(bits: Sequence[int]) -> Content:
    """Zeros fill it up."""
    if max(bits) < 2:
        return Form(sum(bit << k for k, bit in enumerate(bits)))
    return Bits((*bits, *[0] * (32 - len(bits))))


class Bitwise(Words):
    are_inputs_free = False  # an atom has forgotten its bits

    def __init__(self) -> None:
        super().__init__()
        self.booleans = Booleans()
        self._forms: dict[Bits, Form] = {}
        self._bits: dict[Form, Bits] = {}

    def keeps_terms(self, form: Form) -> bool:
        return True

    def form(self, word: Content) -> Form:
        if not isinstance(word, Bits):
            return super().form(word)
        if (form := self._forms.get(word)) is None:
            width = max(k + 1 for k, bit in enumerate(word) if bit)
            form = self._forms[word] = self.new(0, (1 << width) - 1)[0]
            self._bits[form] = word
        return form

    def bits(self, word: Content) -> tuple[int, ...]:
        if isinstance(word, Bits):
            return word
        if not (form := _least(self.form(word))).terms:
            return tuple(form.constant >> k & 1 for k in range(32))
        if form not in self._bits:
            self._bits[form] = Bits(self.booleans.unknown() for _ in range(32))
            self._forms[self._bits[form]] = form
        return self._bits[form]

    def _floor(self, form: Form) -> Form:
        least = _least(form)
        return self.split(least, 32)[1] + (form - least).parts(32)[1]

    def add(self, x: Form, y: Form, carry: Form, subtracts: bool) -> tuple[Form, Form]:
        """Written so, the carries of a long sum add up to the same form in any order."""
        y = y * -1 - 1 if subtracts else y
        total = x + y + carry
        return total, self._floor(total) - self._floor(x) - self._floor(y)

    def last_of_chain(self, x: Form, y: Form, carry: Form, subtracts: bool) -> Form:
        return x + (y * -1 - 1 if subtracts else y) + carry

    def logic(self, kind: str, x: Content, y: Content) -> Content:
        pairs = list(zip(self.bits(x), self.bits(y), strict=True))
        if kind in ("bic", "orn"):
            pairs = [(a, b ^ 1) for a, b in pairs]
        if kind == "eor":
            return word_of([a ^ b for a, b in pairs])
        if kind in ("orr", "orn"):
            return word_of([a ^ b ^ self.booleans.product(a, b) for a, b in pairs])
        return word_of([self.booleans.product(a, b) for a, b in pairs])

    def join(self, x: Content, y: Content) -> Content:
        return self.logic("eor", x, y)

    def shifted(self, word: Content, kind: str, by: int) -> Content:
        bits = self.bits(word)
        if kind == "lsl":
            return word_of(((0,) * by + bits)[:32])
        above = {"ror": bits * 8, "asr": bits[-1:] * by, "lsr": (0,) * by}[kind]
        return word_of((bits + above)[by : by + 32])

    def extract(self, word: Content, first: int, width: int, is_signed: bool = False) -> Content:
        bits = self.bits(word)[first : first + width]
        return word_of(bits + bits[-1:] * (32 - width) if is_signed else bits)

    def pack(self, low: Content, takes_top: bool, high: Content) -> Content:
        first = 16 if takes_top else 0
        return word_of(self.bits(low)[first : first + 16] + self.bits(high)[16:])

    def _sum(self, x: Sequence[int], y: Sequence[int]) -> list[int]:
        if len(x) % 32:
            raise Unproved("a sum of bits must have whole words")
        bits, carry = list[int](), Form()
        for k in range(0, len(x), 32):
            a, b = (self.form(word_of(one[k : k + 32])) for one in (x, y))
            if k + 32 < len(x):
                total, carry = self.add(a, b, carry, False)
            else:
                total = self.last_of_chain(a, b, carry, False)
            bits += self.bits(total)
        return bits

    def _apply(self, node: Vector, parts: Sequence[Sequence[int]]) -> Sequence[int]:
        if node.operation == "constant":
            return [node.number >> k & 1 for k in range(node.width)]
        if node.operation == "pick":
            bits = [bit for part in parts for bit in part]
            return [bits[place] for place in node.places]
        if node.operation == "add":
            return self._sum(*parts)
        return list(map(operator.xor if node.operation == "xor" else self.booleans.product, *parts))

    def formulas(
        self, wanted: Sequence[Vector], inputs: Mapping[Vector, Sequence[int]]
    ) -> list[Sequence[int]]:
        """Their bits. What has had its last use is dropped, as a bit of Keccak takes kilobytes."""
        nodes, known = in_order(wanted), dict[Vector, Sequence[int]]()
        uses = Counter([*wanted, *(part for node in nodes for part in node.parts)])
        for node in nodes:
            parts = [known[part] for part in node.parts]
            known[node] = inputs[node] if node.operation == "input" else self._apply(node, parts)
            for part in node.parts:
                uses[part] -= 1
                if not uses[part]:
                    del known[part]
        return [known[vector] for vector in wanted]
