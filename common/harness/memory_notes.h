/* How the memory program tells the virtual board which memory a call may use. The board stops at
 * memory_note and reads its arguments; see mupq/checks/memory.py. */
#ifndef PKM4_MEMORY_NOTES_H
#define PKM4_MEMORY_NOTES_H

#include <stddef.h>

enum memory_note {
    NOTE_INPUT,
    NOTE_OUTPUT,
    NOTE_IN_PLACE,
    NOTE_RESULT,     /* what the call has returned there must be initialised */
    NOTE_STATUS,     /* and so must its return value */
    NOTE_CALL_ENDED, /* its buffers are the harness's again */
    NOTE_HEAP_RESET,
    NOTE_ALLOCATOR, /* the C library is about to use its own records in the heap */
    NOTE_ALLOCATED,
    NOTE_FREED,
};

void memory_note(enum memory_note note, const void *start, size_t size, const char *name);

#endif
