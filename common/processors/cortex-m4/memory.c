/* The heap grows up from the data, and the stack down to it unless it has a bank of its own. */
#include "../../harness/harness.h"
#include "processor.h"

#include <string.h>

#define PAINT 0xDEADBEEFu
enum { HEAP_MARGIN = 256, HEAP_PAINT = 0xA7, CHUNK_HEADER = 8 };

extern char __heap_start[], __heap_ceiling[], __stack_floor[], __spare_start[], __spare_end[];
extern char __data_image[], __data_start[], __folder_data_end[], __bss_start[], __folder_bss_end[];
extern void (*const __init_array_start[])(void), (*const __init_array_end[])(void);
extern uint32_t __data_guard[8];

char *hal_stack_limit = __stack_floor;
__attribute__((used)) bool hal_heap_ran_out; /* the drivers look here if the run then fails */
static char *heap_end = __heap_start, *heap_peak = __heap_start, *painted_top;

static inline __attribute__((always_inline)) char *stack_pointer(void) {
    char *sp;
    __asm__ volatile("mov %0, sp" : "=r"(sp));
    return sp;
}

void *memory_grow_heap(ptrdiff_t bytes) {
    bool shares_with_stack = hal_stack_limit >= heap_end;
    char *start = heap_end,
         *most = shares_with_stack ? stack_pointer() - HEAP_MARGIN : __heap_ceiling;
    if (bytes > most - start) {
        hal_heap_ran_out = true;
        return NULL;
    }
    heap_end += bytes;
    for (char *byte = heap_peak; harness_measures_stack && byte < heap_end; byte++) {
        *byte = (char)HEAP_PAINT;
    }
    heap_peak = heap_end > heap_peak ? heap_end : heap_peak;
    hal_stack_limit =
        shares_with_stack ? (char *)(((uintptr_t)heap_peak + 3) & ~3u) : hal_stack_limit;
    return start;
}

/* newlib takes memory by the page. What it has handed out ends at the last header that it wrote. */
size_t memory_heap_bytes(void) {
    size_t used = (size_t)(heap_peak - __heap_start);
    while (used && (uint8_t)__heap_start[used - 1] == HEAP_PAINT) {
        used--;
    }
    return used > CHUNK_HEADER ? used - CHUNK_HEADER : used;
}

void memory_refresh(void) {
    memcpy(__data_start, __data_image, (size_t)(__folder_data_end - __data_start));
    memset(__bss_start, 0, (size_t)(__folder_bss_end - __bss_start));
    heap_end = __heap_start;
    for (void (*const *constructor)(void) = __init_array_start; constructor < __init_array_end;) {
        (*constructor++)();
    }
}

void memory_guard_data(void) {
    for (unsigned k = 0; k < 8; k++) {
        __data_guard[k] = PAINT;
    }
}

bool memory_is_intact(void) {
    uint32_t changed = 0;
    for (unsigned k = 0; k < 8; k++) {
        changed |= __data_guard[k] ^ PAINT;
    }
    return !changed;
}

size_t memory_used_below(const void *top) {
    const volatile uint32_t *word = (uint32_t *)hal_stack_limit;
    while ((const void *)word < top && *word == PAINT) {
        word++;
    }
    return (size_t)((const char *)top - (const char *)word);
}

uint8_t *memory_spare(size_t *size) {
    *size = (size_t)(__spare_end - __spare_start);
    return (uint8_t *)__spare_start;
}

size_t hal_get_stack_size(void) {
    return (size_t)(stack_pointer() - hal_stack_limit);
}

/* A leaf, so that nothing of its own lies below the stack pointer that it reads. */
__attribute__((noinline, optimize("O2"))) void hal_spraystack(void) {
    painted_top = stack_pointer();
    for (volatile uint32_t *word = (uint32_t *)hal_stack_limit; (char *)word < painted_top;
         word++) {
        *word = PAINT;
    }
}

size_t hal_checkstack(void) {
    return memory_used_below(painted_top);
}
