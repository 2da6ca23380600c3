"""Ed448, which is x^2 + y^2 = 1 + D x^2 y^2, and the Montgomery curve of X448."""

from asmgen.curves.groups import Edwards

P = 2**448 - 2**224 - 1
L = 2**446 - 13818066809895115352007386748515426880336692474882178609894547503885
D = -39081
A24 = 1 - D, 1
BASE_U = 5


def _base() -> Edwards:
    """RFC 8032 gives y, and x is the even root. Its image y^2 / x^2 is X448's base point."""
    y = int(
        "693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e"
        "05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14",
        16,
    )
    x = pow((y * y - 1) * pow(D * y * y - 1, -1, P), (P + 1) // 4, P)
    assert (y * y - BASE_U * x * x) % P == 0
    return Edwards(P, 1, D, P - x if x % 2 else x, y)


BASE = _base()
