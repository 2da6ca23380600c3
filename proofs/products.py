"""Bounds a sum of products of words by the long numbers that they multiply. Word by word, nothing
shows that a b is below p^2."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from proofs import algebra
from proofs.atoms import Atoms, Interval, interval_of_product
from proofs.forms import Form, combination


def _as_polynomial(atoms: Atoms, form: Form) -> Interval:
    """Good for a square of an input, however the code has doubled its words."""
    least = most = 0
    for monomial, c in algebra.Rewriter(atoms, 0).remainder(algebra.of_form(form)).items():
        term = c, c
        for number in monomial:
            term = interval_of_product(term, (atoms[number].least, atoms[number].most))
        least, most = least + term[0], most + term[1]
    return least, most


def _blocks(atoms: Atoms, form: Form) -> Iterator[tuple[Form, Form, Form]]:
    """Some of its terms, and two forms whose product they are. Words belong to one number if what
    they are multiplied by is in proportion."""
    rows = defaultdict[Form, list[tuple[int, int, Form]]](list)
    for number, c in sorted(form.terms.items()):
        x, y = atoms[number].factors or (Form(1), Form(0, {number: 1}))
        for word, other in {x: y, y: x}.items():
            rows[word].append((number, c, other))
    alike = defaultdict[Form, list[tuple[int, Form]]](list)
    for word, row in rows.items():
        other, size = combination((c, other) for _, c, other in row).primitive()
        alike[other].append((size, word))
    seen = set[frozenset[int]]()
    for other, words in alike.items():
        # A product that is in two of these rows counts twice, so the equation holds in any case.
        terms = combination((c, Form(0, {k: 1})) for _, word in words for k, c, _ in rows[word])
        if len(words) > 1 and frozenset(terms.terms) not in seen:
            seen.add(frozenset(terms.terms))
            yield terms, combination(words), other


def bounded(
    atoms: Atoms, total: Form, interval: Callable[[Form], Interval]
) -> Iterator[tuple[Form, Interval]]:
    """Sums of the total's products, each with an interval in which it lies."""
    form = Form(0, {k: c for k, c in total.terms.items() if atoms[k].factors}).primitive()[0]
    yield form, _as_polynomial(atoms, form)
    for terms, x, y in _blocks(atoms, form):
        x, size = x.primitive()
        corners = interval_of_product(interval(x), interval(y))
        yield terms, interval_of_product(corners, (size, size))
