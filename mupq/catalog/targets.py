"""The processors and boards, as the folders of common/ describe them.

docs/platforms/adding-a-board.md explains each key."""

import functools
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from mupq.catalog import settings
from mupq.errors import Fatal, UsageError
from mupq.system import paths

USUAL_BOARD = "stm32f4discovery"
HOST = "host"

# A whole number stays an int, so that it is stored and shown without a point.
Mhz = (
    Annotated[int, msgspec.Meta(ge=0, le=1 << 53)]
    | Annotated[float, msgspec.Meta(ge=0, le=1 << 53)]
)


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Processor(_Table, frozen=True):
    name: str
    title: str
    image: str  # make's target, from a folder's {name} and a {kind}
    packages: str  # Debian's, for its compiler
    folders: tuple[str, ...] = ()  # patterns for the names of its tuned folders
    foreign: tuple[str, ...] = ()  # names that they match, but that are for other processors
    symmetric: tuple[str, ...] = ()  # patterns for its assembly in common/symmetric
    tool_prefix: str = ""  # none: the host's compiler builds it
    instruction_alignment: int = 1
    divisions: tuple[str, ...] = ()  # mnemonics
    selftest: tuple[str, ...] = ()  # shipped folders that take constant time
    longest_operation: int = 0  # cycles that are waited for, unless --timeout is given
    tools: tuple[str, ...] = ()  # programs that it needs besides the usual ones
    has_generator: bool = True  # or else randombytes is seeded, and its time is not counted
    has_constants_in_ram: bool = False  # .rodata is copied there, as .data is
    checks_registers: bool = True  # its harness sees whether a call kept the callee-saved ones
    has_clang: bool = False  # --compiler clang can build for it
    is_hardware: bool = False  # its folders are RTL with a driver: they have area, and no stack

    @property
    def folder(self) -> Path:
        return paths.SOURCES / "common" / "processors" / self.name


class Clock(_Table, frozen=True):
    mhz: Mhz
    wait_states: int


class Memory(_Table, frozen=True):
    address: int
    kib: int

    @property
    def size(self) -> int:
        return self.kib << 10

    def __contains__(self, address: int) -> bool:
        return self.address <= address < self.address + self.size


class Simulated(_Table, frozen=True):
    """The board's virtual twin."""

    platform: str
    chip: str  # a folder under sim/chips/


class Wiring(_Table, frozen=True):
    """How a physical board is reached, and what to advise when it is not."""

    platform: str
    chip: str
    device_id: int
    flasher: str
    openocd: tuple[str, ...]
    no_probe: str
    no_chip: str
    no_port: str
    no_text: str
    early_device_id: int = 0  # that the first revision has by mistake


class Bootloader(_Table, frozen=True):
    """A physical board that avrdude flashes through its serial port."""

    platform: str
    part: str
    programmer: str
    baud: int
    no_port: str
    no_text: str


class Scope(_Table, frozen=True):
    """A physical board that a ChipWhisperer clocks, flashes and reads."""

    platform: str
    chip: str
    device_id: int


class Runner(_Table, frozen=True):
    """A program on this machine that runs the image, or the image itself."""

    platform: str
    name: str
    description: str
    command: tuple[str, ...] = ()


class Linux(_Table, frozen=True):
    """Programs for Linux, which run on this machine if they can, and else under an emulator."""

    platform: str
    emulator: str
    machines: tuple[str, ...]  # as uname calls those that may run them


class Target(_Table, frozen=True):
    """A board."""

    name: str
    title: str
    processor_name: str = msgspec.field(name="processor")
    clocks: tuple[Clock, ...] = ()  # the one for benchmarks, then the fast one
    flash: Memory | None = None
    ram: Memory | None = None  # the usual room for data and stack
    stacks: tuple[str, ...] = ()  # the usual memory first
    larger_stack: str = ""  # one of those, for a folder that does not fit with the usual one
    spare: str = ""  # a bank that can take the harness's buffers, if that is not enough
    has_generator: bool = True  # or else randombytes is seeded, and its time is not counted
    banks: tuple[tuple[str, int], ...] = ()  # a free address in each further RAM, for selftest
    longest_message: int = 0  # bytes that the harness can sign, if RAM limits that
    opencm3: str = ""  # the library within OPENCM3_DIR, if the board has such a HAL
    virtual: Simulated | None = None
    attached: Wiring | None = None
    bootloader: Bootloader | None = None
    chipwhisperer: Scope | None = None
    program: Runner | None = None
    linux: Linux | None = None

    @property
    def folder(self) -> Path:
        return paths.SOURCES / "common" / "boards" / self.name

    @property
    def processor(self) -> Processor:
        return processors()[self.processor_name]

    @property
    def platforms(self) -> list[str]:
        """The first needs no hardware."""
        physical = self.attached, self.bootloader, self.chipwhisperer
        return [way.platform for way in (self.virtual, self.program, self.linux, *physical) if way]

    @property
    def is_seeded(self) -> bool:
        return not (self.has_generator and self.processor.has_generator)

    @property
    def chip(self) -> str:
        if not self.virtual:
            raise UsageError(f"the {self.title} has no virtual board")
        return self.virtual.chip

    @property
    def benchmark_mhz(self) -> float:
        return self.clocks[0].mhz if self.clocks else 0

    def is_fast(self, mhz: float | None) -> bool:
        return any(clock.mhz == mhz for clock in self.clocks[1:])

    def wait_states(self, mhz: float) -> int:
        return next((clock.wait_states for clock in self.clocks if clock.mhz == mhz), 0)


Described = TypeVar("Described", Processor, Target)


def _read(pattern: str, shape: type[Described]) -> dict[str, Described]:
    files = sorted((paths.SOURCES / "common").glob(pattern))
    return {f.parent.name: settings.read_toml(f, shape, name=f.parent.name) for f in files}


@functools.cache
def processors() -> dict[str, Processor]:
    return _read("processors/*/processor.toml", Processor)


@functools.cache
def boards() -> dict[str, Target]:
    """The usual board and its processor first, those that count cycles before the others,
    and then by their RAM, the most first."""
    found = _read("boards/*/board.toml", Target).values()
    for board in found:
        if board.processor_name not in processors():
            problem = f"common/processors has no {board.processor_name}"
            raise Fatal(f"{board.folder / 'board.toml'}: {problem}")
    usual_processor = {board.name: board.processor_name for board in found}.get(USUAL_BOARD)

    def rank(board: Target) -> tuple[int, ...]:
        is_other = board.processor_name != usual_processor
        room = board.ram.kib if board.ram and not is_other else 0
        return board.name != USUAL_BOARD, board.name == HOST, is_other, not board.clocks, -room

    return {board.name: board for board in sorted(found, key=rank)}


def usual() -> Target:
    return boards()[USUAL_BOARD]


@functools.cache
def by_platform() -> dict[str, Target]:
    return {platform: board for board in boards().values() for platform in board.platforms}


def board(name: str) -> Target:
    """By its own name, or that of one of its platforms."""
    if found := boards().get(name) or by_platform().get(name):
        return found
    raise UsageError(f"{name} is not a board; choose from {', '.join(boards())}")


@functools.cache
def processor_of(folder_name: str) -> Processor | None:
    """For a tuned folder. None if pkm4 lacks it."""
    tables = {name: msgspec.structs.asdict(one) for name, one in processors().items()}
    return processors().get(settings.processor_of(folder_name, tables) or "")


def roomiest_twin(like: Target) -> Target | None:
    """The virtual board with that board's processor and the most RAM."""
    twins = (b for b in boards().values() if b.virtual and b.processor == like.processor)
    return max(twins, key=lambda board: board.ram.kib if board.ram else 0, default=None)


def roomier(than: Target) -> str:
    """Advice for a folder that does not fit: the platforms with the most RAM, in brackets."""
    roomiest = roomiest_twin(than)
    larger = [
        f"-p {other.platforms[0]} has {_size_text(other.ram.kib)} of RAM"
        + ("" if other.clocks else " but counts no cycles")
        for other in boards().values()
        if other.processor == than.processor and other.ram and than.ram
        if other.ram.kib > than.ram.kib and (other == roomiest or not other.virtual)
    ]
    return f" ({'; '.join(larger)})" if larger else ""


def _size_text(kib: int) -> str:
    return f"{kib} KiB" if kib % 1024 else f"{kib // 1024} MiB"
