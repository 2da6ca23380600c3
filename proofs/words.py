"""What a register holds, and the operations on it that are not linear."""

from dataclasses import dataclass

from proofs import relations
from proofs.errors import Unproved
from proofs.forms import Form
from proofs.integers import Integers

RADIX = 1 << 32


@dataclass(frozen=True)
class Halves:
    """Each modulo 2^16."""

    bottom: Form
    top: Form


class Bits(tuple[int, ...]):
    """32 polynomials over GF(2). Only bitwise.py makes them."""


# A form is taken modulo 2^32, so that a small negative one stays small.
Content = Form | Halves | Bits


def signed_constant(number: int) -> Form:
    return Form((number + RADIX // 2) % RADIX - RADIX // 2)


def packed(bottom: Form, top: Form) -> Content:
    if bottom.terms or top.terms:
        return Halves(bottom, top)
    return Form(bottom.constant % (1 << 16) + (top.constant << 16))


class Words(Integers):
    def form(self, word: Content) -> Form:
        if isinstance(word, Halves):
            return self.unsigned(word.bottom, 16) + word.top * (1 << 16)
        assert isinstance(word, Form)
        return word if word.terms else signed_constant(word.constant)

    def unsigned(self, word: Content, bits: int = 32) -> Form:
        form = word if isinstance(word, Form) else self.form(word)
        if len(form.terms) == 1:  # the usual word of a long number, which is not worth remembering
            least, most = self.interval(form)
            if 0 <= least < most < 1 << bits:
                return form
        return self.split(form, bits, True)[0]

    def signed(self, word: Content, bits: int = 32) -> Form:
        form, half = word if isinstance(word, Form) else self.form(word), 1 << bits - 1
        return self.unsigned(form + half, bits) - half

    def half(self, word: Content, is_top: bool) -> Form:
        """Modulo 2^16."""
        if isinstance(word, Halves):
            return word.top if is_top else word.bottom
        form = word if isinstance(word, Form) else self.form(word)
        return self.split(form, 16)[1] if is_top else form

    def pack(self, low: Content, takes_top: bool, high: Content) -> Content:
        """A half of one word, below the top half of another."""
        return packed(self.half(low, takes_top), self.half(high, True))

    def shifted(self, word: Content, kind: str, by: int) -> Content:
        if by == 0:
            return word
        if kind == "lsl" and by == 16 and isinstance(word, Halves):
            return Halves(Form(), word.bottom)
        if kind == "lsl":
            return self.form(word) * (1 << by)
        if kind == "ror":
            low, high = self.split(self.unsigned(word), by % 32)
            return high + low * (RADIX >> by % 32)
        least, most = self.interval(form := self.form(word))
        if kind == "asr" and least >= -RADIX // 2 and most < RADIX // 2:
            return self.split(form, by)[1]
        high = self.split(whole := self.unsigned(form), by)[1]
        return high - self.split(whole, 31)[1] * max(RADIX >> by, 1) if kind == "asr" else high

    def field(self, word: Content, first: int, width: int) -> Form:
        return self.unsigned(self.split(self.form(word), first)[1], width)

    def extract(self, word: Content, first: int, width: int, is_signed: bool = False) -> Content:
        bits = self.split(self.form(word), first)[1]
        return self.signed(bits, width) if is_signed else self.unsigned(bits, width)

    def join(self, x: Content, y: Content) -> Content:
        """Of words that have no bit in common."""
        return self.form(x) + self.form(y)

    def insert(self, into: Content, word: Content, first: int, width: int) -> Content:
        kept = self.logic("bic", into, Form((1 << width) - 1 << first))
        return self.join(kept, self.shifted(self.extract(word, 0, width), "lsl", first))

    def add(self, x: Form, y: Form, carry: Form, subtracts: bool) -> tuple[Form, Form]:
        """The low word and the carry of x + y + carry, or of x + ~y + carry."""
        second = self.unsigned(y) * -1 + (RADIX - 1) if subtracts else self.unsigned(y)
        loose = x + (y * -1 - 1 if subtracts else y) + carry
        return self.sum_of(loose, self.unsigned(x) + second + carry)

    def last_of_chain(self, x: Form, y: Form, carry: Form, subtracts: bool) -> Form:
        """It is split like the words below it, though its carry is dropped."""
        return self.add(x, y, carry, subtracts)[0]

    def sum_of(self, loose: Form, exact: Form) -> tuple[Form, Form]:
        """The low word and the carry of `exact`, a sum of unsigned words. `loose` is that sum of
        their forms, and stands for the low word if it says more."""
        low, high = self.split(exact, 32)
        least, most = self.interval(loose)
        return (loose if most - least < RADIX else low), high

    def logic(self, kind: str, x: Content, y: Content) -> Content:
        x, y = self.form(x), self.form(y) * -1 - 1 if kind in ("bic", "orn") else self.form(y)
        both = self._conjunction(x, self.form(y))
        if kind in ("and", "bic"):
            return both
        return x + y - both * (2 if kind == "eor" else 1)

    def _conjunction(self, x: Form, y: Form) -> Form:
        if x == y:
            return x
        forms = x, y
        for mask, other in (forms, forms[::-1]):
            if not mask.terms:
                return self._masked(other, mask.constant % RADIX)
        for mask, other in (forms, forms[::-1]):
            if known := self.only_bit(mask):
                bit, *ends = known
                clear, set_ = (self._masked(other, end % RADIX) for end in ends)
                return self.product(bit, self.unsigned(set_)) + self.product(
                    bit * -1 + 1, self.unsigned(clear)
                )
        for upper, lower in (forms, forms[::-1]):
            least, most = self.interval(lower)
            if least >= 0 and upper.parts(most.bit_length())[0] == Form():
                return Form()
        for upper, lower in (forms, forms[::-1]):  # a rounded field may be narrower than it looks
            size = upper.primitive()[1] | RADIX
            zeros = (size & -size).bit_length() - 1
            may_fit = zeros and not lower.parts(zeros)[1].terms
            if may_fit and relations.exact_objection(self, lower, (0, (1 << zeros) - 1)) is None:
                self.fits(lower, zeros)
                return Form()
        raise Unproved("of the bitwise operations, only masks and disjoint bits are modelled")

    def _masked(self, word: Form, mask: int) -> Form:
        if mask == RADIX - 1:
            return word
        if known := self.only_bit(word):
            bit, first, second = known
            return bit * ((second & mask) - (first & mask)) + (first & mask)
        result = Form()
        while mask:
            first = (mask & -mask).bit_length() - 1
            width = (~(mask >> first) & (mask >> first) + 1).bit_length() - 1
            result += self.field(word, first, width) * (1 << first)
            mask &= -1 << first + width
        return result
