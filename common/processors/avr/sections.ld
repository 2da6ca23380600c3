/* The layout of every image, given the regions flash and ram. avr-libc starts it. */
SECTIONS
{
    .text :
    {
        hal_vector_table = .;
        KEEP(*(.vectors))
        /* LPM reaches only the first 64 KiB, and a function pointer the first 128. */
        *(.progmem*)
        /* The harness's string literals, which it reads with literal_at. The symmetric code has none. */
        *libcommon.a:*(.rodata*.str1*)
        */common/harness/*(.rodata*.str1*)
        */common/processors/*(.rodata*.str1*)
        */harness/for-*.o(.rodata*.str1*)
        . = ALIGN(2);
        __trampolines_start = .;
        *(.trampolines*)
        __trampolines_end = .;
        *(.jumptables*)
        __ctors_start = .;
        KEEP(*(.ctors))
        __ctors_end = .;
        KEEP(*(SORT(.init?)))
        __common_text_start = .;
        *libcommon.a:*(.text .text.*)
        __common_text_end = .;
        *(.text .text.*)
        . = ALIGN(2);
    } >flash
    ASSERT(__trampolines_start <= 64K, "the tables in flash take more than 64 KiB")

    /* Constants are copied to RAM too, unless they are declared __flash. The folder's and the C
     * library's variables come first, and a gap before the harness's. */
    .data :
    {
        __data_start = .;
        *(EXCLUDE_FILE(*libcommon.a:* */common/harness/* */common/processors/* */harness/for-*.o) .data*)
        __folder_data_end = .;
        __constants_start = .;
        *(.rodata*)
        __constants_end = .;
        . += 8;
        __harness_data_start = .;
        *(.data*)
        __harness_data_end = .;
        . = ALIGN(2);
        __data_end = .;
    } >ram AT >flash
    __data_load_start = LOADADDR(.data);

    /* Last in flash: the drivers write a run's settings and cases over it, and on past its end. */
    .job : { KEEP(*(.job)) } >flash

    .bss (NOLOAD) :
    {
        . += 8;
        __bss_start = .;
        *(EXCLUDE_FILE(*libcommon.a:* */common/harness/* */common/processors/* */harness/for-*.o) .bss*)
        __folder_bss_end = .;
        *(.bss.harness_buffers)
        __harness_bss_start = .;
        *(.bss* COMMON)
        __bss_end = .;
        __data_guard = .;
        . += 32;
        __heap_start = .;
        . += 256; /* the least stack with which the harness can report anything */
    } >ram AT >ram

    __stack_floor = __heap_start;
    __stack_top = ORIGIN(ram) + LENGTH(ram);
    __stack = __stack_top - 1;
    __heap_end = 0; /* malloc then stops short of the stack */
    __flash_end = ORIGIN(flash) + LENGTH(flash);
}
