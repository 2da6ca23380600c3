/* The layout of every image, given the regions flash and ram. */
ENTRY(reset_handler)

SECTIONS
{
    /* Each function starts on a word, so that its cycles do not depend on its neighbours. */
    .text : SUBALIGN(4)
    {
        KEEP(*(.vectors))
        *(.text .text.*)
    } >flash
    .rodata : { *(.rodata .rodata.*) } >flash
    .ARM.exidx : { *(.ARM.exidx*) } >flash
    .init_array : ALIGN(4)
    {
        __init_array_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        __init_array_end = .;
    } >flash

    .data : ALIGN(8)
    {
        __data_start = .;
        *(.data .data.* .ramtext*)
        . = ALIGN(8);
        __data_end = .;
    } >ram AT >flash
    __data_image = LOADADDR(.data);

    /* Last in flash: the drivers write a run's settings and cases over it, and on past its end. */
    .job : ALIGN(4) { KEEP(*(.job)) } >flash

    .bss (NOLOAD) : ALIGN(8)
    {
        __bss_start = .;
        *(.bss .bss.* COMMON)
        . = ALIGN(8);
        __bss_end = .;
        __data_guard = .;
        . += 32;
        __heap_start = .;
        . += 1024; /* the least stack with which the harness can report anything */
    } >ram AT >ram

    __heap_ceiling = ORIGIN(ram) + LENGTH(ram);
    __flash_end = ORIGIN(flash) + LENGTH(flash);
}
