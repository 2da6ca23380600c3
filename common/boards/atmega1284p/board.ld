MEMORY
{
    flash : ORIGIN = 0, LENGTH = 128K
    ram   : ORIGIN = 0x800100, LENGTH = 16K
}

INCLUDE common/processors/avr/sections.ld
