"""An experiment: one function, its arguments, and what is left out of its traces."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mupq.board.library import LONGEST_BUFFER, MOST_ARGUMENTS
from mupq.errors import UsageError
from mupq.workbench import scripts
from mupq.workbench.leakage.values import Output, Random, Secret, check_number

FILE = "leakage.py"
FEWEST_TRACES, MOST_TRACES = 20, 10**12

Part = bytes | bytearray | Output | Random
Content = Part | Sequence[Part]

_defined: list["Experiment"] | None = None  # while a leakage.py runs


class Buffer:
    """Values that lie one after the other."""

    def __init__(self, content: Content) -> None:
        parts = content if isinstance(content, list | tuple) else [content]
        self.parts = list[bytes | Random]()
        for part in parts:
            if isinstance(part, bytes | bytearray):
                check_number("a size", len(part), 0, LONGEST_BUFFER)
                self.parts.append(bytes(part))
            elif isinstance(part, Output):
                self.parts.append(bytes(part.size))
            elif isinstance(part, Random):
                self.parts.append(part)
            else:
                raise TypeError(f"{part!r:.60} is not bytes, a Secret, a Random or an Output")

    @property
    def is_constant(self) -> bool:
        return all(isinstance(part, bytes) for part in self.parts)


class Words(Buffer):
    """Passed by value, as one argument for each four bytes."""


def _names(option: str, names: Iterable[str]) -> list[str]:
    listed = [names] if isinstance(names, str) else list(names)
    if not all(isinstance(name, str) for name in listed):
        raise TypeError(f"{option} takes names of functions")
    return listed


def _argument(given: int | Content | Words) -> int | Buffer:
    if isinstance(given, int):
        check_number("an integer argument", given, -(1 << 31), (1 << 32) - 1)
    return given if isinstance(given, int | Words) else Buffer(given)


class Experiment:
    """A leakage.py has only to make one. `variables` sets static variables before each trace, and
    the functions of `setup` are called once. `traces` is for each fixed secret."""

    def __init__(
        self,
        function: str,
        *arguments: int | Content | Words,
        name: str | None = None,
        exclude: Iterable[str] = (),
        variables: Mapping[str, Content] | None = None,
        setup: Iterable[str] = (),
        traces: int | None = None,
    ) -> None:
        if not isinstance(function, str):
            raise TypeError('an experiment names its function first, as in Experiment("f", ...)')
        check_number("the number of arguments", len(arguments), 0, MOST_ARGUMENTS)
        if traces is not None:
            check_number("traces", traces, FEWEST_TRACES, MOST_TRACES)
        self.function, self.name, self.traces = function, str(name or function), traces
        self.exclude, self.setup = _names("exclude", exclude), _names("setup", setup)
        # An object that is given twice is one buffer, unless it is bytes, which Python may merge.
        once = {id(given): _argument(given) for given in arguments}
        self.arguments = [_argument(a) if isinstance(a, bytes) else once[id(a)] for a in arguments]
        self.variables = {str(symbol): Buffer(value) for symbol, value in (variables or {}).items()}
        if _defined is not None:
            _defined.append(self)

    @property
    def buffers(self) -> list[Buffer]:
        given = (argument for argument in self.arguments if isinstance(argument, Buffer))
        return list(dict.fromkeys([*given, *self.variables.values()]))

    @property
    def secrets(self) -> list[Secret]:
        parts = (part for buffer in self.buffers for part in buffer.parts)
        return list(dict.fromkeys(part for part in parts if isinstance(part, Secret)))


def defined_in(file: Path) -> list[Experiment]:
    """Every experiment that the file makes, whatever then becomes of it."""
    global _defined
    found = _defined = list[Experiment]()
    try:
        scripts.run(file)
    finally:
        _defined = None
    if not found:
        raise UsageError(f"{file} makes no Experiment")
    return found
