"""Reads a whole table of sixteen entries, and keeps one."""

from asmgen.avr import text

ENTRIES, AT_ONCE = 16, 16
KEPT = range(2, 2 + AT_ONCE)


def function(label: str, about: str, entry_bytes: int, in_flash: bool) -> str:
    """Its arguments are the result, the table and a uint32_t index. A table in flash is stored in
    slices of AT_ONCE bytes, so that Z only counts up, and its address has three bytes."""
    assert entry_bytes % AT_ONCE == 0
    if in_flash:
        load, table = "ELPM r0, Z+", ["movw r30, r20", "FAR(out RAMPZ, r22)", "mov r18, r16"]
        to_next_entry = to_next_part = 0
    else:
        load, table = "ld r0, Z+", ["movw r30, r22"]
        to_next_entry, to_next_part = entry_bytes - AT_ONCE, AT_ONCE - ENTRIES * entry_bytes
    entry = [
        *("subi r19, 1", "sbc r20, r20"),  # it borrows at the wanted entry alone
        *(line for r in KEPT for line in (load, "and r0, r20", f"or r{r}, r0")),
        *text.advance(30, to_next_entry),
    ]
    part = [
        *(f"clr r{r}" for r in KEPT),
        *("mov r19, r18", f"ldi r21, {ENTRIES}", *text.repeat(entry, 21, 2)),
        *(f"st X+, r{r}" for r in KEPT),
        *text.advance(30, to_next_part),
    ]
    start = ["movw r26, r24", *table, f"ldi r24, {entry_bytes // AT_ONCE}"]
    return text.function(label, about, [*start, *text.repeat(part, 24)])
