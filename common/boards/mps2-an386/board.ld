MEMORY
{
    flash : ORIGIN = 0x00000000, LENGTH = 4M
    ram   : ORIGIN = 0x20000000, LENGTH = 4M
    psram : ORIGIN = 0x21000000, LENGTH = 16M
}

INCLUDE common/processors/cortex-m4/sections.ld

__stack_top = __heap_ceiling;
__stack_floor = __heap_start;
__spare_start = ORIGIN(psram);
__spare_end = ORIGIN(psram) + LENGTH(psram) - 256;
__fault_stack_top = __spare_end + 256;
