ENTRY(reset)

SECTIONS
{
    .text 0x08000000 : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) }
    .data 0x20000000 : { *(.data .data.* .bss .bss.* COMMON) }
}
ASSERT(SIZEOF(.data) == 0, "board.c sets up no static variables")
