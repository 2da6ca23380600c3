/* RAM is SRAM1 alone: SRAM2 is slower, and a stack that strayed into it would spoil the counts. */
MEMORY
{
    flash : ORIGIN = 0x08000000, LENGTH = 1024K
    ram   : ORIGIN = 0x20000000, LENGTH = 112K
    sram2 : ORIGIN = 0x2001C000, LENGTH = 16K
    ccm   : ORIGIN = 0x10000000, LENGTH = 64K
}

INCLUDE common/processors/cortex-m4/sections.ld

/* make's STACK defines one of these symbols. */
__stack_top = DEFINED(__stack_in_ccm) ? ORIGIN(ccm) + LENGTH(ccm)
            : DEFINED(__stack_in_sram2) ? ORIGIN(sram2) + LENGTH(sram2)
            : __heap_ceiling;
__stack_floor = DEFINED(__stack_in_ccm) ? ORIGIN(ccm) : __heap_start;
__spare_start = DEFINED(__stack_in_ccm) ? ORIGIN(sram2) : ORIGIN(ccm);
__spare_end = __spare_start + (DEFINED(__stack_in_ccm) ? LENGTH(sram2) : LENGTH(ccm)) - 256;
__fault_stack_top = __spare_end + 256;
