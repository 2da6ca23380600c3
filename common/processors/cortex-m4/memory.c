/* The heap grows up from the data, and the stack down towards it unless it has a bank of its own.
 */
#include "processor.h"

#define PAINT 0xDEADBEEFu
enum { HEAP_MARGIN = 256 };

extern char __heap_start[], __heap_ceiling[], __stack_floor[], __spare_start[], __spare_end[];
extern uint32_t __data_guard[8];

char *hal_stack_limit = __stack_floor;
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
        return NULL;
    }
    heap_end += bytes;
    heap_peak = heap_end > heap_peak ? heap_end : heap_peak;
    hal_stack_limit =
        shares_with_stack ? (char *)(((uintptr_t)heap_peak + 3) & ~3u) : hal_stack_limit;
    return start;
}

size_t memory_heap_bytes(void) {
    return (size_t)(heap_peak - __heap_start);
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
