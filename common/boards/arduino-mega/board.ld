/* The bootloader has the last 8 KiB of flash, and never erases the 8 KiB below them. */
MEMORY
{
    flash : ORIGIN = 0, LENGTH = 240K
    ram   : ORIGIN = 0x800200, LENGTH = 8K
}

INCLUDE common/processors/avr/sections.ld
