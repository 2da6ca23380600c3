/* The heap grows up from the data, and the stack down to it. */
#include "../../harness/harness.h"
#include "processor.h"

#include <avr/pgmspace.h>
#include <string.h>

enum { PAINT = 0xD3, GUARD = 32 };

extern char __heap_start[], __stack_floor[], __data_guard[GUARD];
extern char __data_load_start[], __data_start[], __folder_data_end[];
extern char __bss_start[], __folder_bss_end[];

char *hal_stack_limit = __stack_floor;
static char *painted_top;

size_t memory_heap_bytes(void) {
    return (size_t)(hal_stack_limit - __heap_start);
}

void memory_refresh(void) {
    memcpy_PF(__data_start, pgm_get_far_address(__data_load_start),
              (size_t)(__folder_data_end - __data_start));
    memset(__bss_start, 0, (size_t)(__folder_bss_end - __bss_start));
    libc_start();
}

void memory_guard_data(void) {
    memset(__data_guard, PAINT, GUARD);
}

static const char *end_of_paint(const volatile char *byte, const char *top) {
    while (byte < top && *byte == (char)PAINT) {
        byte++;
    }
    return (const char *)byte;
}

bool memory_is_intact(void) {
    return end_of_paint(__data_guard, __data_guard + GUARD) == __data_guard + GUARD;
}

size_t memory_used_below(const void *top) {
    return (size_t)((const char *)top - end_of_paint(hal_stack_limit, top));
}

uint8_t *memory_spare(size_t *size) {
    *size = 0;
    return (uint8_t *)__heap_start;
}

size_t hal_get_stack_size(void) {
    return (size_t)((char *)SP + 1 - hal_stack_limit);
}

/* It calls nothing, so that nothing of its own lies below the stack pointer that it reads. */
__attribute__((noinline)) void hal_spraystack(void) {
    painted_top = (char *)SP + 1;
    for (volatile char *byte = hal_stack_limit; byte < painted_top; byte++) {
        *byte = (char)PAINT;
    }
}

size_t hal_checkstack(void) {
    return memory_used_below(painted_top);
}
