"""SHA-2's constants: the fractions of the primes' square and cube roots (FIPS 180-4)."""

from asmgen.text import IN_FLASH, c_array, c_file

PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]


def fraction(prime: int, degree: int, bits: int) -> int:
    root = 0
    for bit in reversed(range(bits + 5)):
        if (root | 1 << bit) ** degree <= prime << degree * bits:
            root |= 1 << bit
    return root % (1 << bits)


def header(bits: int) -> str:
    rounds, short = (64, 224) if bits == 32 else (80, 384)
    arrays = {
        "round_constants": [fraction(p, 3, bits) for p in PRIMES[:rounds]],
        f"sha{short}_initial": [fraction(p, 2, 64) % (1 << bits) for p in PRIMES[8:16]],
        f"sha{8 * bits}_initial": [fraction(p, 2, bits) for p in PRIMES[:8]],
    }
    declarations = (
        c_array(f"static const IN_FLASH uint{bits}_t {name}[{len(numbers)}]", numbers, bits // 4)
        for name, numbers in arrays.items()
    )
    return c_file("asmgen/symmetric", "#include <stdint.h>", IN_FLASH, *declarations)
