"""Products of forms, and their division by powers of two. Equal questions get equal atoms."""

from proofs.atoms import Atoms, Interval, interval_of_product
from proofs.forms import Form, combination

FEW_QUOTIENTS = 1 << 10  # a carry is worth bounding well; the high word of a product is not


class Integers(Atoms):
    def __init__(self) -> None:
        super().__init__()
        self.follows_chains = True  # to bound a carry; each time takes as long as a whole product
        self._products: dict[frozenset[Form], Form] = {}
        self._quotients: dict[tuple[Form, int], Form] = {}
        self._bits_given: set[int] = set()
        self._splits: dict[tuple[Form, int], tuple[Form, Form]] = {}
        self._signs: dict[Form, Form] = {}  # 1 if that form is not negative, else 0
        self._named: dict[Form, Form] = {}

    @property
    def multiplicands(self) -> list[Form]:
        return list(dict.fromkeys(factor for atom in self.all for factor in atom.factors or ()))

    def new_bit(self) -> Form:
        self._bits_given.add(len(self.all))
        return self.new(0, 1)[0]

    def keeps_terms(self, form: Form) -> bool:
        """Whether a name for the form would only hide how it splits."""
        return form.terms.keys() <= self._bits_given

    def product(self, x: Form, y: Form) -> Form:
        if not x.terms or not y.terms:
            return y * x.constant if not x.terms else x * y.constant
        if (found := self._products.get(key := frozenset((x, y)))) is None:
            found, atom = self.new(*interval_of_product(self.interval(x), self.interval(y)))
            self._products[key], atom.factors = found, (x, y)
        return found

    def quotient(self, form: Form, divisor: int) -> Form:
        """Rounded down."""
        if (key := (form, divisor)) not in self._quotients:
            high, atom = self.new(*(end // divisor for end in self.interval(form)))
            self._quotients[key], atom.floor_of = high, key
            self.new(0, divisor - 1)[1].equals = form - high * divisor
        return self._quotients[key]

    def sign(self, form: Form) -> Form:
        """-1 or 0. The carry of the same comparison, either way round, will be this atom."""
        sign = self.split(form, max(map(abs, self.interval(form))).bit_length() + 1)[1]
        self._signs.setdefault(form * -1 - 1, sign * -1)
        return sign

    def named(self, form: Form, interval: Interval) -> Form:
        """An atom that equals the form, and so remembers its interval."""
        if interval[0] == interval[1]:
            return Form(interval[0])
        if (len(form.terms) == 1 or self.keeps_terms(form)) and interval == self.interval(form):
            return form
        if form not in self._named:
            self._named[form], atom = self.new(*interval)
            atom.equals, atom.ratio = form, (form, 0)
        return self._named[form]

    def without_names(self, form: Form) -> Form:
        named = (k for k in form.terms if (ratio := self[k].ratio) and ratio[1] == 0)
        return form + combination(
            (form.terms[k], (self[k].equals or Form()) - Form(0, {k: 1})) for k in named
        )

    def only_bit(self, form: Form) -> tuple[Form, int, int] | None:
        """If the form depends on one atom that has two values: a bit, and the form at 0 and 1."""
        if len(form.terms) == 1:
            ((number, c),) = form.terms.items()
            if (atom := self[number]).most - atom.least == 1:
                first = form.constant + c * atom.least
                return Form(-atom.least, {number: 1}), first, first + c
        return None

    def split(self, form: Form, bits: int, thorough: bool = False) -> tuple[Form, Form]:
        """The remainder and the quotient by 2^bits."""
        rest, whole = form.parts(bits)
        if rest.terms and rest.terms.keys() <= self._bits_given:  # a bit may be on both sides
            above = {k: c // abs(c) * n for k, c in rest.terms.items() if (n := abs(c) >> bits)}
            rest, whole = rest - Form(0, above) * (1 << bits), whole + Form(0, above)
        if not rest.terms:
            return rest, whole
        if (found := self._splits.get(key := (rest, bits))) is None:
            found = self._splits[key] = self._split(rest, bits, thorough)
        return found[0], found[1] + whole

    def fits(self, form: Form, bits: int) -> None:
        """Notes that the form has been shown to be its own remainder."""
        rest, whole = form.parts(bits)
        self._splits[rest, bits] = form, whole * -1

    def _split(self, form: Form, bits: int, thorough: bool) -> tuple[Form, Form]:
        if known := self.only_bit(form):
            bit, *ends = known
            first, second = (end >> bits for end in ends)
            high = bit * (second - first) + first
            return form - high * (1 << bits), high
        least, most = self.interval(form)
        if least >> bits != most >> bits:
            if shifted := self._split_doubled(form, bits):
                return shifted
            if self.follows_chains and (thorough or (most - least) >> bits < FEW_QUOTIENTS):
                least, most = self.bounds(form)
        if least >> bits == most >> bits:
            base = least >> bits << bits
            return self.named(form, (least, most)) - base, Form(least >> bits)
        if multiple := self._exact_multiple(form, bits):
            high, atom = self.new(least >> bits, most >> bits)
            atom.equals, atom.ratio = multiple, (form, bits)
            return Form(), high
        return self._split_anew(form, bits, (least >> bits, most >> bits))

    def _exact_multiple(self, form: Form, bits: int) -> Form | None:
        """Montgomery's sum: its quotient, if the multiplier's definition leaves no remainder."""
        c = form.terms[newest := max(form.terms)]
        if len(form.terms) > 2 or not (inner := self[newest].equals):
            return None
        rest, whole = (form + (inner - Form(0, {newest: 1})) * c).parts(bits)
        return whole if rest == Form() else None

    def _split_doubled(self, form: Form, bits: int) -> tuple[Form, Form] | None:
        """Of 2^k a + b with b below 2^k, so that a doubling's carry is the top bit of a."""
        for zeros in sorted({(c & -c).bit_length() - 1 for c in form.terms.values()} - {0}):
            small, large = form.parts(zeros)
            least, most = self.interval(small)
            if least >= 0 and most < 1 << zeros:
                low, high = self.split(large, bits - zeros)
                return low * (1 << zeros) + small, high
        return None

    def _split_anew(self, form: Form, bits: int, quotients: Interval) -> tuple[Form, Form]:
        # Where one comparison decides the quotient, a carry, a borrow and a sign share one atom.
        margin = form - (quotients[1] << bits) if quotients[1] - quotients[0] == 1 else None
        high_atom = None
        if margin in self._signs:
            high = self._signs[margin] + quotients[0]
        else:
            high, high_atom = self.new(*quotients)
            high_atom.floor_of = form, 1 << bits
            if margin:
                self._signs[margin] = high - quotients[0]
        low, low_atom = self.new(0, (1 << bits) - 1)
        low_atom.equals = form - high * (1 << bits)
        if high_atom and (exact := self._exact_quotient(form, bits)):
            high_atom.equals = exact
        elif high_atom:
            high_atom.ratio = form - low, bits
        return low, high

    def _exact_quotient(self, form: Form, bits: int) -> Form | None:
        """Plantard's product: the quotient of q r, where r is a remainder of the top of x w.

        With r and that top written out, the quotient is a form with fractions. If rounding them
        moves it by less than 1, the two integers are equal."""
        if len(form.terms) != 1:
            return None
        ((number, c),) = form.terms.items()
        if not (inner := self[number].equals):
            return None
        top = min(inner.terms)
        if not (ratio := self[top].ratio) or not self[top].floor_of:
            return None
        others = inner - Form(0, {top: inner.terms[top]})
        scaled = combination([(c << ratio[1], others), (c * inner.terms[top], ratio[0])])
        scaled, shift = scaled + (form.constant << ratio[1]), bits + ratio[1]

        def nearest(x: int) -> int:
            return (x + (1 << shift - 1)) >> shift

        rounded = Form(0, {atom: nearest(x) for atom, x in scaled.terms.items() if nearest(x)})
        least, most = self.interval(scaled - rounded * (1 << shift))
        return rounded + (least >> shift) if least >> shift == most >> shift else None
