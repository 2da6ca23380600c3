/* The layout of every image, given the regions flash and ram. */
ENTRY(reset_handler)

SECTIONS
{
    .vectors : { KEEP(*(.vectors)) } >flash
    /* Code that asks for more than a word's alignment, which link.sh lists. */
    .text.aligned : { INCLUDE aligned.ld } >flash
    /* Each function starts on a word, so that its cycles do not depend on its neighbours. */
    .text : SUBALIGN(4)
    {
        __common_text_start = .;
        /* With wait states, a count depends on where code lies among the lines of flash. So the
         * size of the HAL must not move what follows it, nor that of the harness the folder. */
        *libcommon.a:board.c.o(.text .text.*)
        *libcommon.a:opencm3.c.o(.text .text.*)
        *libopencm3*.a:*(.text .text.*)
        . = ALIGN(16);
        *libcommon.a:*(.text .text.*)
        __common_text_end = .;
        . = ALIGN(16);
        *(.text .text.*)
    } >flash
    .rodata : ALIGN(16) { __constants_start = .; *(.rodata .rodata.*) __constants_end = .; } >flash
    .ARM.exidx : { *(.ARM.exidx*) } >flash
    .init_array : ALIGN(4)
    {
        __init_array_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        __init_array_end = .;
    } >flash

    /* The folder's and the C library's variables come first, and a gap before the harness's. */
    .data : ALIGN(8)
    {
        __data_start = .;
        EXCLUDE_FILE(*libcommon.a:* *libopencm3*.a:* */common/harness/* */harness/for-*.o)
            *(.data .data.* .ramtext*)
        __folder_data_end = .;
        . += 32;
        __harness_data_start = .;
        *(.data .data.*)
        __harness_data_end = .;
        . += 32;
        . = ALIGN(8);
        __data_end = .;
    } >ram AT >flash
    __data_image = LOADADDR(.data);

    /* Last in flash: the drivers write a run's settings and cases over it, and on past its end. */
    .job : ALIGN(4) { KEEP(*(.job)) } >flash

    .bss (NOLOAD) : ALIGN(8)
    {
        __bss_start = .;
        EXCLUDE_FILE(*libcommon.a:* *libopencm3*.a:* */common/harness/* */harness/for-*.o)
            *(.bss .bss.* COMMON)
        __folder_bss_end = .;
        . += 32;
        *(.bss.harness_buffers)
        __harness_bss_start = .;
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
