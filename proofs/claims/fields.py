"""What the fields of the curves have in common."""

from collections.abc import Callable, Iterator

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
    return (operation(prefix, name, prime, words, bits, 2**bits) for name in OPERATIONS)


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


Doubling = Callable[[Value, Value], tuple[Value, Value]]  # x and z, from AA and BB


def ladder(function: str, prime: int, doubling: Doubling, given_back: int) -> Claim:
    """RFC 7748's step, on two points that are held as x + z and x - z in the frame."""
    top, words = prime.bit_length() - 1, -(-prime.bit_length() // 32)

    @claim(function, cases=(0, 1))
    def ladder_step(p: Proof, bit: int) -> None:
        a, b, c, d, u = state = [p.input("state", words) for _ in range(5)]
        outputs = [p.output("state", words) for _ in range(given_back)]
        p.secret_input("swaps", [bit << top >> 32 * k & 0xFFFFFFFF for k in range(words)])
        p.enter_loop("state", "swaps")
        for k, element in enumerate(state):
            p.equal(p.in_frame(4 * words * k, words), element)
        p.turn()
        after = [p.in_frame(4 * words * k, words) for k in range(5)]
        p.leave_loop()

        plus, minus = (c, d) if bit else (a, b)
        x2, z2 = doubling(plus * plus, minus * minus)
        da, cb = d * a, c * b
        total, difference = da + cb, da - cb
        x3, z3 = total * total, difference * difference * u
        for element, due in zip(after, (x2 + z2, x2 - z2, x3 + z3, x3 - z3, u), strict=True):
            p.congruent(element, due, prime)
        for output, element in zip(outputs, after, strict=False):
            p.equal(output, element)

    return ladder_step
