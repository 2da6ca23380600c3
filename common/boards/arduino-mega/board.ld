/* The bootloader has the last 8 KiB of flash. */
MEMORY
{
    flash : ORIGIN = 0, LENGTH = 248K
    ram   : ORIGIN = 0x800200, LENGTH = 8K
}

INCLUDE common/processors/avr/sections.ld
