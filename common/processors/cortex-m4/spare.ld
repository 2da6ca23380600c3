/* For a board with a bank of RAM that holds neither data nor stack, as the region `spare`. The
 * harness's buffers come first if make's KEYS puts them there, and the fault handler's stack last. */
SECTIONS
{
    .keys (NOLOAD) :
    {
        *(.noinit.harness_buffers)
        . = ALIGN(8);
        __spare_start = .;
        . += 256;
    } >spare
}

__fault_stack_top = ORIGIN(spare) + LENGTH(spare);
__spare_end = __fault_stack_top - 256;
