"""What the fields of the curves have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from proofs import Claim, Proof, Value, claim

ONE_INPUT = ("c=a",)
TWO_INPUTS = ("c=a", "c=b", "a=b", "c=a=b")
OPERATIONS: dict[str, Callable[[Value, Value], Value]] = {
    "mul": lambda a, b: a * b,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
}


def operation(prefix: str, name: str, prime: int, words: int, bits: int, result: int) -> Claim:
    """For inputs of so many bits, and a result below `result`."""

    @claim(f"{prefix}_{name}", TWO_INPUTS)
    def field_operation(p: Proof) -> None:
        a, b, c = p.input("a", words, 2**bits), p.input("b", words, 2**bits), p.output("c", words)
        p.call("c", "a", "b")
        p.congruent(c, OPERATIONS[name](a, b), prime)
        p.below(c, result)

    return field_operation


def on_whole_words(prefix: str, prime: int, words: int) -> Iterator[Claim]:
    bits = 32 * words
    yield from (operation(prefix, name, prime, words, bits, 2**bits) for name in OPERATIONS)

    @claim(f"{prefix}_sqr", ONE_INPUT)
    def square(p: Proof) -> None:
        a, c = p.input("a", words), p.output("c", words)
        p.call("c", "a")
        p.congruent(c, a * a, prime)

    yield square


def with_helpers(claims: Iterable[Claim], prefix: str, inner: str, *names: str) -> Iterator[Claim]:
    """In a small field, these operations wrap helpers that do not keep the AAPCS."""
    helpers = {f"{prefix}_{name}": (f"{inner}_{name}",) for name in names}
    return (replace(one, covers=helpers.get(one.function, ())) for one in claims)


def scale_add(prefix: str, prime: int, words: int) -> Claim:
    @claim(f"{prefix}_scale_add", TWO_INPUTS)
    def multiple_and_sum(p: Proof) -> None:
        a, b, c = p.input("a", words), p.input("b", words), p.output("c", words)
        factor = p.word("factor", below=2**20)
        p.call("c", "a", "b", factor)
        p.congruent(c, a * factor + b, prime)

    return multiple_and_sum


def sqr_times(prefix: str, prime: int, words: int, counts: Iterable[int], is_small: bool) -> Claim:
    """The fast form squares in its frame. The small one calls a routine, with c for its result and,
    after the first turn, for its input too."""
    state, tail, given = ("c", 5, {"r0": "c", "r1": "c"}) if is_small else (0, 3, {})

    @claim(f"{prefix}_sqr_times", ONE_INPUT, cases=counts)
    def squarings(p: Proof, times: int) -> None:
        a, c = p.input("a", words), p.output("c", words)
        if times == 1:
            p.call("c", "a", 1)
            return p.congruent(c, a * a, prime)
        p.enter_loop("c", "a", times)
        p.turn()
        p.congruent(p.in_buffer("c", words) if is_small else p.in_frame(0, words), a * a, prime)
        (before,), (after,) = p.loop_body(state, 1, words, 1, tail, **given)
        p.congruent(after, before * before, prime)
        p.turns([given] * (times - 1))
        p.leave_loop()
        p.equal(c, after)

    return squarings


def swap(function: str, words: int) -> Claim:
    @claim(function, cases=(0, 1))
    def conditional_swap(p: Proof, bit: int) -> None:
        before = p.input("a", words), p.input("b", words)
        first, second = p.output("a", words), p.output("b", words)
        p.call("a", "b", p.secret(bit))
        p.equal(first, before[bit])
        p.equal(second, before[1 - bit])

    return conditional_swap


def look_up(function: str, words: int, entries: int = 16) -> Claim:
    @claim(function, cases=range(entries))
    def table_entry(p: Proof, index: int) -> None:
        table, entry = [p.input("table", words) for _ in range(entries)], p.output("entry", words)
        p.call("entry", "table", p.secret(index))
        p.equal(entry, table[index])

    return table_entry
