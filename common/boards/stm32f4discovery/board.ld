/* RAM is SRAM1 alone: SRAM2 is slower, and a stack that strayed into it would spoil the counts.
 * The spare bank is the CCM, unless the stack is there. make's STACK defines the symbol. */
MEMORY
{
    flash : ORIGIN = 0x08000000, LENGTH = 1024K
    ram   : ORIGIN = 0x20000000, LENGTH = DEFINED(__stack_in_sram2) ? 128K : 112K
    spare : ORIGIN = DEFINED(__stack_in_ccm) ? 0x2001C000 : 0x10000000,
            LENGTH = DEFINED(__stack_in_ccm) ? 16K : 64K
}

INCLUDE common/processors/cortex-m4/sections.ld
INCLUDE common/processors/cortex-m4/spare.ld

__stack_top = DEFINED(__stack_in_ccm) ? 0x10000000 + 64K : __heap_ceiling;
__stack_floor = DEFINED(__stack_in_ccm) ? 0x10000000 : __heap_start;
