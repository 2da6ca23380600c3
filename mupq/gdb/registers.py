"""The Cortex-M4's registers, as GDB numbers them."""

from mupq.board import Board
from mupq.board.simulator import FPSCR, LR, PC, S0, SP, XPSR

# A name, a type, and the simulator's numbers of its words.
Register = tuple[str, str, tuple[int, ...]]

_CORE: list[Register] = [
    *((f"r{k}", "uint32", (k,)) for k in range(13)),
    ("sp", "data_ptr", (SP,)),
    ("lr", "uint32", (LR,)),
    ("pc", "code_ptr", (PC,)),
    ("xpsr", "uint32", (XPSR,)),
]
_FPU: list[Register] = [  # GDB derives s0 to s31 from these
    *((f"d{k}", "ieee_double", (S0 + 2 * k, S0 + 2 * k + 1)) for k in range(16)),
    ("fpscr", "uint32", (FPSCR,)),
]
ALL = _CORE + _FPU


def _feature(name: str, registers: list[Register]) -> str:
    listed = (f'<reg name="{n}" bitsize="{32 * len(w)}" type="{t}"/>' for n, t, w in registers)
    return f'<feature name="org.gnu.gdb.arm.{name}">{"".join(listed)}</feature>'


DESCRIPTION = (
    f"<target><architecture>arm</architecture>{_feature('m-profile', _CORE)}"
    f"{_feature('vfp', _FPU)}</target>"
)


def read(board: Board, number: int) -> bytes:
    return b"".join(board.register(word).to_bytes(4, "little") for word in ALL[number][2])


def write(board: Board, number: int, value: bytes) -> None:
    for k, word in enumerate(ALL[number][2]):
        board.set_register(word, int.from_bytes(value[4 * k : 4 * k + 4], "little"))
