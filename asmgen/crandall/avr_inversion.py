"""The kernel and the constants of crandall_invert_avr.c."""

from asmgen.avr import text
from asmgen.avr.allocate import Allocation
from asmgen.avr.block import Block, bytes_at, in_registers
from asmgen.avr.products import Columns
from asmgen.crandall.curves import Curve

STEPS = 16  # in a batch
MATRIX, CARRIES, COUNTER, FREE = 3, 15, 21, range(22, 30)  # registers


def batches(curve: Curve) -> int:
    """For the proven number of steps after which g is zero, as in safegcd.c."""
    return -(-((45907 * curve.bits + 26313) // 19929) // STEPS)


def constants(curve: Curve) -> str:
    steps, label = STEPS * batches(curve), f"{curve.name}_inversion_constants"
    numbers = pow(2, -steps, curve.p), pow(2, steps + 7, curve.p)
    content = b"".join(number.to_bytes(4 * curve.words, "little") for number in numbers)
    return f"    .global {label}\n{text.flash_table(label, 'See crandall_invert_avr.c.', content)}"


def transform(curve: Curve) -> str:
    """An entry u is given as u + 2^16. To make up for that, each byte's complement is added too,
    times 2^16, and the carry is kept 2^17 above its value. So no sum is ever negative."""
    block, (x, y) = Block(), bytes_at("Z", 2)
    results = []
    for row in range(2):
        columns, carry = Columns(block), in_registers(CARRIES + 3 * row, 3)
        u, v = (in_registers(MATRIX + 6 * row + 3 * k, 3) for k in range(2))
        columns.add(carry, 1 << 19)
        total = []
        for k in range(3):
            columns.add_product(u[k], x)
            columns.add_product(v[k], y)
            if k == 2:
                columns.add([block.op("com", x)], 255)
                columns.add([block.op("com", y)], 255)
            total.append(columns.take(3 - k))
        for kept, byte in zip(carry, [*total[1:], columns.take()], strict=True):
            block.keep(kept, byte)
        results.append(total[0])
    block.store_all("Z", results)
    loads = [f"ldd r{MATRIX + k}, Z+{k // 3 * 4 + k % 3}" for k in range(12)]
    lines = [
        *("movw r30, r20", *loads, "movw r30, r24", f"mov r{COUNTER}, r22", f"clr r{CARRIES}"),
        *(f"ldi r{CARRIES + k}, {2 if k % 3 == 2 else 0}" for k in range(1, 6)),
        *text.repeat([*Allocation(block, registers=FREE).lines, "adiw r30, 2"], COUNTER),
    ]
    label = f"{curve.name}_transform"
    about = f"void {label}(bytes *pair, uint8_t count, const uint32_t matrix[4])"
    return text.function(label, about, lines)
