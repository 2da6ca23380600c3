/* Stands round newlib's allocator in the memory program, to tell the virtual board of each block.
 */
#include "../../harness/memory_notes.h"
#include "processor.h"

#include <string.h>

enum { RED_ZONE = 32, LONGEST_BLOCK = 1 << 30, LIVE = 0x4C495645 };

/* It lies just before the block. */
struct header {
    void *base;
    size_t size;
    uint32_t state;
};

void *__real__malloc_r(void *thread, size_t size);
void __real__free_r(void *thread, void *block);

void *__wrap__memalign_r(void *thread, size_t alignment, size_t size) {
    alignment = alignment < 8 ? 8 : alignment;
    memory_note(NOTE_ALLOCATOR, NULL, 0, NULL);
    bool is_sane = size < LONGEST_BLOCK && alignment < LONGEST_BLOCK;
    char *base = is_sane ? __real__malloc_r(thread, size + 2 * RED_ZONE + alignment - 8) : NULL;
    struct header *block = (void *)(((uintptr_t)base + RED_ZONE + alignment - 1) & -alignment);
    if (base) {
        block[-1] = (struct header){base, size, LIVE};
    }
    memory_note(NOTE_ALLOCATED, block, base ? size : 0, NULL);
    return base ? block : NULL;
}

void *__wrap__malloc_r(void *thread, size_t size) {
    return __wrap__memalign_r(thread, 8, size);
}

static struct header *header_of(void *block) {
    struct header *header = (struct header *)block - 1;
    memory_note(NOTE_ALLOCATOR, NULL, 0, NULL);
    if (header->state != LIVE) {
        serial_fatal("it frees memory that is free already, or is not from malloc");
    }
    return header;
}

void __wrap__free_r(void *thread, void *block) {
    if (block) {
        struct header *header = header_of(block);
        size_t size = header->size;
        header->state = 0;
        __real__free_r(thread, header->base);
        memory_note(NOTE_FREED, block, size, NULL);
    }
}

void *__wrap__calloc_r(void *thread, size_t count, size_t size) {
    void *block =
        __builtin_mul_overflow(count, size, &size) ? NULL : __wrap__malloc_r(thread, size);
    return block ? memset(block, 0, size) : NULL;
}

void *__wrap__realloc_r(void *thread, void *old, size_t size) {
    size_t had = old ? header_of(old)->size : 0;
    void *block = __wrap__malloc_r(thread, size);
    if (block && old) {
        memcpy(block, old, had < size ? had : size);
        __wrap__free_r(thread, old);
    }
    return block;
}
