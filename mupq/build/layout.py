"""Checks the memory that a board.ld lays out, against itself and against board.toml."""

from collections.abc import Iterator

from mupq.build.image import Image
from mupq.errors import Failure

STACK_CHOICE = "__stack_in_"  # make defines this symbol, with the value of --stack after it
# What a Cortex-M4's board.ld must define. An AVR's has only the regions.
SYMBOLS = "__stack_top", "__stack_floor", "__spare_start", "__spare_end", "__fault_stack_top"
FAULT_STACK = 256


def parts(image: Image) -> dict[str, range]:
    """Of RAM, each named with the symbols that give it."""

    def span(start: str, end: str) -> range:
        return range(image.symbols[start].address, image.symbols[end].address)

    found = {"the data": span("__data_start", "__heap_start")}
    found["the stack (__stack_floor to __stack_top)"] = span("__stack_floor", "__stack_top")
    if "__fault_stack_top" in image.symbols:
        top = image.symbols["__fault_stack_top"].address
        found["the spare RAM (__spare_start to __spare_end)"] = span("__spare_start", "__spare_end")
        found["the fault handler's stack (below __fault_stack_top)"] = range(top - FAULT_STACK, top)
    return found


def _against_toml(image: Image) -> Iterator[str]:
    target, symbols = image.target, image.symbols
    if not (target.flash and target.ram):
        return
    flash = symbols["hal_vector_table"].address, symbols["__flash_end"].address
    if flash != (target.flash.address, target.flash.address + target.flash.size):
        stated = f"{target.flash.kib} KiB of flash at {target.flash.address:#x}"
        yield f"{stated}, but board.ld has {(flash[1] - flash[0]) / 1024:g} KiB at {flash[0]:#x}"
    if (data := symbols["__data_start"].address) not in target.ram:
        yield f"RAM at {target.ram.address:#x}, but the data is at {data:#x}"
    end = (symbols.get("__heap_ceiling") or symbols["__stack_top"]).address
    is_usual = not any(STACK_CHOICE + name in symbols for name in target.stacks[1:])
    if is_usual and (size := end - target.ram.address) != target.ram.size:
        yield f"{target.ram.kib} KiB of RAM, but board.ld has {size / 1024:g} KiB"


def _against_itself(image: Image) -> Iterator[str]:
    for name in ("__stack_top", "__fault_stack_top") if "__spare_end" in image.symbols else ():
        if (address := image.symbols[name].address) % 8:
            yield f"{name} is {address:#x}, which is not a multiple of 8"
    named = list(parts(image).items())
    for name, span in named:
        if span.start > span.stop:
            yield f"{name} ends at {span.stop:#x}, below its start at {span.start:#x}"
    # The fault handler never returns, so its stack may lie on any of the others.
    for k, (name, span) in enumerate(named[:3]):
        for other, earlier in named[:k]:
            if (start := max(span.start, earlier.start)) < min(span.stop, earlier.stop):
                yield f"{name} overlaps {other} at {start:#x}"


def check(image: Image) -> None:
    folder = image.target.folder
    for problem in _against_toml(image):
        raise Failure(f"{folder / 'board.toml'} has {problem}")
    for problem in _against_itself(image):
        raise Failure(f"{folder / 'board.ld'}: {problem}")
