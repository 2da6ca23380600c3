/* As in pqm4, RAM is SRAM1. SRAM2 lies apart from it, and is spare. */
MEMORY
{
    flash : ORIGIN = 0x08000000, LENGTH = 1024K
    ram   : ORIGIN = 0x20000000, LENGTH = 96K
    spare : ORIGIN = 0x10000000, LENGTH = 32K
}

INCLUDE common/processors/cortex-m4/sections.ld
INCLUDE common/processors/cortex-m4/spare.ld

__stack_top = __heap_ceiling;
__stack_floor = __heap_start;
