"""A claim's definition: its function, and the aliases and cases in which it must hold."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

_registers: list[list["Claim"]] = []


@dataclass(frozen=True, eq=False)
class Claim:
    function: str
    state: Callable[..., None]  # takes a Proof, and then a case if there are any
    aliases: tuple[str, ...] = ()
    cases: tuple[object, ...] = ()
    covers: tuple[str, ...] = ()  # other functions that it runs: callees, or by `call_first`

    def __post_init__(self) -> None:
        for alias in self.aliases:
            homes(alias)
        for register in _registers:
            register.append(self)

    @property
    def title(self) -> str:
        return getattr(self.state, "__name__", "claim").strip("_").replace("_", " ")


@contextlib.contextmanager
def registered() -> Iterator[list[Claim]]:
    """Gains every claim that is defined meanwhile, whatever then becomes of it."""
    register: list[Claim] = []
    _registers.append(register)
    try:
        yield register
    finally:
        _registers.pop()


def homes(alias: str) -> dict[str, str]:
    """For each name in "c=a, d=b", the one that stands for its buffer."""
    groups = [[name.strip() for name in group.split("=")] for group in str(alias).split(",")]
    names = [name for group in groups for name in group]
    if not all(names) or len(set(names)) < len(names) or min(map(len, groups)) < 2:
        raise ValueError(
            f'the alias {alias!r} is not like "c=a", "c=a=b" or "c=a, d=b", with each name once'
        )
    return {name: group[-1] for group in groups for name in group}


def claim(
    function: str,
    aliases: Iterable[str] = (),
    cases: Iterable[object] = (),
    covers: Iterable[str] = (),
) -> Callable[[Callable[..., None]], Claim]:
    """The claim is proved for each case, with its buffers apart and with each of the aliases."""
    if not isinstance(function, str):
        raise TypeError('a claim names its function, as in @claim("fe_add")')
    for name, given in ("aliases", aliases), ("cases", cases), ("covers", covers):
        if isinstance(given, str):
            raise TypeError(f"{name} is a list, so write {name}=[{given!r}]")
    settings = tuple(aliases), tuple(cases), tuple(covers)
    return lambda state: Claim(function, state, *settings)
