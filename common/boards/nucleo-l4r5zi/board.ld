/* As in pqm4, the three banks are one region. Data and heap start in SRAM1, and the stack and the
 * keys are at the top of SRAM3, which is slower. With make's STACK=sram1 only SRAM1 is used. */
MEMORY
{
    flash : ORIGIN = 0x08000000, LENGTH = 2048K
    ram   : ORIGIN = 0x20000000, LENGTH = DEFINED(__stack_in_sram1) ? 192K : 640K
}

/* The first pattern that names a section takes it, so this comes before sections.ld. */
SECTIONS
{
    .buffers MAX(ORIGIN(ram), ORIGIN(ram) + LENGTH(ram) - SIZEOF(.buffers)) (NOLOAD) :
    {
        __stack_top = .;
        *(.bss.harness_buffers)
        . = ALIGN(8);
        __spare_start = .;
        /* A scheme with the largest buffers needs the room more than exact messages. */
        . += __spare_start - __stack_top > 32K || DEFINED(__frugal) ? 512
             : MIN(__spare_start - __stack_top, 8K);
        __spare_end = .;
        . += 256;
        __fault_stack_top = .;
    }
}

INCLUDE common/processors/cortex-m4/sections.ld

/* Where the data reaches the buffers, this makes the linker say by how much RAM overflows. */
SECTIONS
{
    .shortfall (NOLOAD) : { . += ADDR(.bss) + SIZEOF(.bss) > __stack_top ? SIZEOF(.buffers) : 0; } >ram
}

__stack_floor = __heap_start;
