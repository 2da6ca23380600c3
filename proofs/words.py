"""What a register holds, and the operations on it that are not linear."""

from dataclasses import dataclass

from proofs.errors import Unproved
from proofs.forms import Form
from proofs.integers import Integers

RADIX = 1 << 32


@dataclass(frozen=True)
class Halves:
    """Each modulo 2^16."""

    bottom: Form
    top: Form


Content = Form | Halves  # a form is taken modulo 2^32, so that a small negative one stays small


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
        return word if word.terms else signed_constant(word.constant)

    def unsigned(self, word: Content, bits: int = 32) -> Form:
        return self.split(word if isinstance(word, Form) else self.form(word), bits, True)[0]

    def signed(self, word: Content, bits: int = 32) -> Form:
        form, half = word if isinstance(word, Form) else self.form(word), 1 << bits - 1
        return self.unsigned(form + half, bits) - half

    def half(self, word: Content, is_top: bool) -> Form:
        """Modulo 2^16."""
        if isinstance(word, Halves):
            return word.top if is_top else word.bottom
        return self.split(word, 16)[1] if is_top else word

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

    def sum_of(self, loose: Form, exact: Form) -> tuple[Form, Form]:
        """The low word and the carry of `exact`, a sum of unsigned words. `loose` is that sum of
        their forms, and stands for the low word if it says more."""
        low, high = self.split(exact, 32)
        least, most = self.interval(loose)
        return (loose if most - least < RADIX else low), high

    def conjunction(self, x: Content, y: Content) -> Form:
        forms = self.form(x), self.form(y)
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
