/* The test program's rounds, for `test.py --memory`. */
#include "../harness.h"
#include "../memory_notes.h"

__attribute__((noinline)) void memory_note(enum memory_note note, const void *start, size_t size,
                                           const char *name) {
    __asm__ volatile("" ::"r"(note), "r"(start), "r"(size), "r"(name) : "memory");
}

void before_call(const struct operation *operation) {
    if (harness_refreshes) {
        memory_note(NOTE_HEAP_RESET, NULL, 0, NULL);
    }
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        size_t withheld = (*b)->bytes == operation->arguments[2] ? operation->withheld : 0;
        enum memory_note output = operation->keeps_output ? NOTE_IN_PLACE : NOTE_OUTPUT;
        if (is_argument(operation, *b)) {
            memory_note(is_output(operation, *b) ? output : NOTE_INPUT, (*b)->bytes,
                        (*b)->size - withheld, (*b)->name);
        }
    }
    if (operation->length) {
        memory_note(NOTE_IN_PLACE, operation->length, sizeof *operation->length, "the length");
    }
}

void after_call(const struct operation *operation, const struct outcome *outcome) {
    if (operation->is_verdict || !job_says(JOB_IGNORE_RETURN)) {
        memory_note(NOTE_STATUS, NULL, 0, operation->name);
    }
    for (unsigned k = 0; k < 2 && operation->outputs[k] && outcome->returned == 0; k++) {
        const struct buffer *output = operation->outputs[k];
        size_t size = output->size;
        if (operation->length) {
            memory_note(NOTE_RESULT, operation->length, sizeof *operation->length, operation->name);
            size = *operation->length < size ? (size_t)*operation->length : size;
        }
        memory_note(NOTE_RESULT, output->bytes, size, operation->name);
    }
    memory_note(NOTE_CALL_ENDED, NULL, 0, NULL);
    require_new_outputs(operation, outcome);
}

int main(void) {
    strict_rounds(CLOCK_BENCHMARK, false); /* an interrupt's frame would look like a stray write */
}
