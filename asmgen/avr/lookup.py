"""Reads a whole table of sixteen entries, and keeps one."""

from asmgen.avr import text

ENTRIES, AT_ONCE = 16, 16
KEPT = range(2, 2 + AT_ONCE)


def function(label: str, about: str, entry_bytes: int, in_flash: bool) -> str:
    """Its arguments are the result, the table and a uint32_t index."""
    assert entry_bytes % AT_ONCE == 0
    load = "lpm r0, Z+" if in_flash else "ld r0, Z+"
    entry = [
        *("subi r19, 1", "sbc r20, r20"),  # it borrows at the wanted entry alone
        *(line for r in KEPT for line in (load, "and r0, r20", f"or r{r}, r0")),
        *text.advance(30, entry_bytes - AT_ONCE),
    ]
    part = [
        *(f"clr r{r}" for r in KEPT),
        *("mov r19, r18", f"ldi r21, {ENTRIES}", *text.repeat(entry, 21, 2)),
        *(f"st X+, r{r}" for r in KEPT),
        *text.advance(30, AT_ONCE - ENTRIES * entry_bytes),
    ]
    start = ["movw r26, r24", "movw r30, r22", f"ldi r24, {entry_bytes // AT_ONCE}"]
    return text.function(label, about, [*start, *text.repeat(part, 24)])
