/* Stands around avr-libc's allocator. It moves the stack's limit up with the heap, and in the
 * memory program it tells the virtual board of each block. */
#include "../../harness/memory_notes.h"
#include "processor.h"

#include <string.h>

#pragma weak memory_note

enum { RED_ZONE = 32, LIVE = 0x4C56 };

struct header {
    size_t size;
    uint16_t state;
};

extern char *__brkval;
void *__real_malloc(size_t size);
void __real_free(void *block);

static void note(enum memory_note what, const void *start, size_t size) {
    if (memory_note) {
        memory_note(what, start, size, NULL);
    }
}

void *__wrap_malloc(size_t size) {
    size_t more = sizeof(struct header) + (memory_note ? RED_ZONE : 0);
    note(NOTE_ALLOCATOR, NULL, 0);
    struct header *header = size < SIZE_MAX - more ? __real_malloc(size + more) : NULL;
    if (header) {
        *header = (struct header){size, LIVE};
        hal_stack_limit = __brkval > hal_stack_limit ? __brkval : hal_stack_limit;
    }
    note(NOTE_ALLOCATED, header + 1, header ? size : 0);
    return header ? header + 1 : NULL;
}

static struct header *header_of(void *block) {
    struct header *header = (struct header *)block - 1;
    note(NOTE_ALLOCATOR, NULL, 0);
    if (header->state != LIVE) {
        serial_fatal("it frees memory that is free already, or is not from malloc");
    }
    return header;
}

void __wrap_free(void *block) {
    if (block) {
        struct header *header = header_of(block);
        size_t size = header->size;
        header->state = 0;
        __real_free(header);
        note(NOTE_FREED, block, size);
    }
}

void *__wrap_realloc(void *old, size_t size) {
    size_t had = old ? header_of(old)->size : 0;
    void *block = __wrap_malloc(size);
    if (block && old) {
        memcpy(block, old, had < size ? had : size);
        __wrap_free(old);
    }
    return block;
}
