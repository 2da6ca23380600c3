"""The stored form of a result, version 1. docs/internals/results.md describes it."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import force_setattr, replace

from mupq.catalog import targets
from mupq.catalog.primitives import OPERATIONS
from mupq.catalog.published import Count, Cycles, Published

FORMAT = 1

Primitive = str  # a key of PRIMITIVES


class Conditions(Struct, frozen=True):
    """Results share a row only if all of this is equal."""

    platform: str
    clock_mhz: targets.Mhz  # 0 where no cycles were counted, or the clock is unknown
    compiler: str
    flags: tuple[str, ...]
    source_digest: str  # of the folder
    common_digest: str = ""  # of the make files, and what the board uses of common/
    cycles: Literal["measured", "modelled", "estimated", "none", "unknown"] = "unknown"
    model_digest: str = ""  # of the virtual board's core and chip
    wait_states: Count = 0
    stack_memory: str = "sram1"
    hal: str = "pkm4"
    board: str = ""  # empty if it is not known, as in pqm4's results
    processor: str = ""
    common: str = "pkm4"  # whose symmetric code it has: pkm4's, or its own checkout's
    code_in_ram: bool = False  # some of it ran from there, and not from flash
    key_memory: str = ""  # the bank of the keys and messages, if they were moved for want of room
    core: str = ""  # the type of the core that counted, on a machine that may have several

    def with_code_in_ram(self) -> "Conditions":
        """A virtual board times that code as if it were in flash."""
        cycles = "estimated" if self.cycles == "modelled" else self.cycles
        return replace(self, code_in_ram=True, cycles=cycles)

    def __post_init__(self) -> None:
        """Older files have only the platform, from which the board and the processor follow."""
        if target := targets.by_platform().get(self.platform):
            force_setattr(self, "board", target.name)
            force_setattr(self, "processor", target.processor_name)


class Call(Struct, frozen=True, array_like=True):
    """One function under one chain of callers, in a list where its caller comes earlier."""

    function: str
    caller: Annotated[int, Meta(ge=-1)]  # an index, or -1
    calls: Count
    own_cycles: Count


class Executed(Struct, frozen=True, array_like=True):
    """One function's own instructions under an emulator."""

    function: str
    calls: Count
    instructions: Count
    multiplies: Count


class Samples(Struct, omit_defaults=True):
    cycles: list[Cycles] = []
    stack: Count | None = None
    hashing: list[tuple[Count, Cycles]] = []  # cycles spent hashing, and all cycles of that run
    profile: list[Call] = []
    reserved: Count | None = None  # the stack down to the lowest SP, where that is deeper
    wiped: bool = False  # the stack figure is the depth of a wipe
    varies: tuple[Cycles, Cycles] | None = None  # the least and most seen, if they are far apart
    instructions: list[tuple[Cycles, Count]] = []  # with the multiplies among them; never cycles
    executed: list[Executed] = []
    drawn: list[Count] = []  # random bytes of each run, where their time is not in its cycles

    def __post_init__(self) -> None:
        if any(call.caller >= index for index, call in enumerate(self.profile)):
            raise ValueError("a profile entry refers to a caller that is not an earlier entry")
        if any(hashing > total for hashing, total in self.hashing):
            raise ValueError("the hashing cycles exceed the total cycles")


class Size(Struct, frozen=True):
    """Of the folder's own objects, as pqm4 counts."""

    text: Count
    data: Count
    bss: Count
    linked: Count | None = None  # flash, without dead code and with what it calls elsewhere
    ram: Count | UnsetType = UNSET  # the static RAM of that link, where constants take RAM too


class Area(Struct, frozen=True):
    """Cells of the Xilinx 7 series. Two block RAMs of 18 Kib count as one of 36."""

    lut: Count
    ff: Count
    dsp: Count
    bram36: Annotated[float, Meta(ge=0)]


class Called(Struct, frozen=True):
    """One run of `pkm4 call`."""

    function: str  # with its arguments' values or sizes
    cycles: Cycles
    stack: Count


class Record(Struct, kw_only=True):
    """One run of benchmarks.py on one folder, or of `pkm4 call`, which has no primitive."""

    format: Literal[1]
    primitive: Primitive
    scheme: str
    implementation: str
    time: Annotated[datetime, Meta(tz=True)]
    conditions: Conditions
    operations: dict[str, Samples] = {}
    size: Size | None = None
    heap: Count | None = None
    bytes: dict[str, Count] = {}  # of pk, sk, and ct and ss, or ss, or signature
    title: str = ""
    security: str = ""
    deployable: bool | None = None  # files from before this key have only the words above
    published: list[Published] = []
    constant_time: Literal["passed", "failed", "not checked"] = "not checked"
    constant_time_scope: str = ""  # what the check saw, if not everything
    variable_time: dict[str, str] = {}  # declared functions, with the reasons
    waived: list[str] = []
    origin: str = ""  # tells it from another folder of its name in the same run
    area: Area | UnsetType = UNSET
    called: list[Called] | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.primitive not in OPERATIONS and (self.primitive or not self.called):
            raise ValueError(f"there is no primitive called {self.primitive!r}")
        for name in self.operations.keys() - set(OPERATIONS.get(self.primitive, ())):
            raise ValueError(f"{self.primitive} has no operation called {name!r}")
