"""Each core's registers, as GDB numbers them."""

from dataclasses import dataclass

from mupq.board import Board, cores
from mupq.board.cores import AVR_PC, AVR_SP, AVR_SREG, FPSCR, LR, PC, S0, SP, XPSR


@dataclass(frozen=True)
class Register:
    name: str
    type: str
    numbers: tuple[int, ...]  # the simulator's, of its parts
    part_bytes: int = 4


_CORE = [
    *(Register(f"r{k}", "uint32", (k,)) for k in range(13)),
    Register("sp", "data_ptr", (SP,)),
    Register("lr", "uint32", (LR,)),
    Register("pc", "code_ptr", (PC,)),
    Register("xpsr", "uint32", (XPSR,)),
]
_FPU = [  # GDB derives s0 to s31 from these
    *(Register(f"d{k}", "ieee_double", (S0 + 2 * k, S0 + 2 * k + 1)) for k in range(16)),
    Register("fpscr", "uint32", (FPSCR,)),
]
_AVR = [  # GDB knows these by itself
    *(Register(f"r{k}", "uint8", (k,), 1) for k in range(32)),
    Register("sreg", "uint8", (AVR_SREG,), 1),
    Register("sp", "data_ptr", (AVR_SP,), 2),
    Register("pc", "code_ptr", (AVR_PC,)),
]


def _feature(name: str, registers: list[Register]) -> str:
    listed = (
        f'<reg name="{r.name}" bitsize="{32 * len(r.numbers)}" type="{r.type}"/>' for r in registers
    )
    return f'<feature name="org.gnu.gdb.arm.{name}">{"".join(listed)}</feature>'


def of(board: Board) -> list[Register]:
    return _AVR if isinstance(board.core, cores.Avr) else _CORE + _FPU


def description(board: Board) -> str:
    if isinstance(board.core, cores.Avr):
        return "<target><architecture>avr</architecture></target>"
    features = _feature("m-profile", _CORE) + _feature("vfp", _FPU)
    return f"<target><architecture>arm</architecture>{features}</target>"


def read(board: Board, number: int) -> bytes:
    register = of(board)[number]
    parts = (board.register(part).to_bytes(4, "little") for part in register.numbers)
    return b"".join(part[: register.part_bytes] for part in parts)


def write(board: Board, number: int, value: bytes) -> None:
    for k, part in enumerate(of(board)[number].numbers):
        board.set_register(part, int.from_bytes(value[4 * k : 4 * k + 4], "little"))
