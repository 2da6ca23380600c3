/* Finds writes outside an operation's outputs: guard bytes around every buffer, and a copy of each
 * other buffer in spare RAM (or only a checksum, when that is full). */
#include "../randombytes.h"
#include "harness.h"

#include <string.h>

enum { NEAR = 8 }; /* a stray write this close to an argument was meant for it */

enum showing harness_shows;

/* It changes with each call, so that no written value always passes for a guard. */
static uint8_t salt;

static uint8_t guard(ptrdiff_t offset) {
    return (uint8_t)(0xC3 + 29 * offset + salt);
}

static uint32_t checksum(const struct buffer *buffer) {
    uint32_t sum = 0;
    for (size_t k = 0; k < buffer->size; k++) {
        sum = (sum ^ buffer->bytes[k]) * 16777619;
    }
    return sum;
}

bool is_argument(const struct operation *operation, const struct buffer *buffer) {
    for (unsigned k = 0; k < 5; k++) {
        if (operation->arguments[k] == buffer->bytes) {
            return true;
        }
    }
    return false;
}

bool is_output(const struct operation *operation, const struct buffer *buffer) {
    return buffer == operation->outputs[0] || buffer == operation->outputs[1];
}

/* The next free part of spare RAM, or NULL. `used` starts at zero. */
static uint8_t *copy_of(const struct buffer *buffer, size_t *used) {
    size_t room;
    uint8_t *spare = memory_spare(&room) + *used;
    if (buffer->size > room - *used) {
        return NULL;
    }
    *used += buffer->size;
    return spare;
}

void buffers_prepare(const struct operation *operation) {
    size_t used = 0;
    salt += 37;
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        uint8_t *bytes = (*b)->bytes, *copy;
        for (ptrdiff_t k = 0; k < GUARD_BYTES; k++) {
            bytes[-1 - k] = guard(-1 - k);
            bytes[(*b)->size + k] = guard((ptrdiff_t)(*b)->size + k);
        }
        if (is_output(operation, *b)) { /* so that an output left unwritten cannot be right */
            memset(bytes, salt, operation->keeps_output ? 0 : (*b)->size);
        } else if ((copy = copy_of(*b, &used))) {
            memcpy(copy, bytes, (*b)->size);
        } else {
            (*b)->checksum = checksum(*b);
        }
    }
}

static void complain(const struct operation *operation, const char *deed,
                     const struct buffer *buffer, const ptrdiff_t *offset, bool is_sure) {
    if (!is_sure || !is_argument(operation, buffer)) {
        report_error(operation->name, " wrote outside the buffers that it was given\n");
        report_end();
    }
    report_error(operation->name, deed);
    report_text(buffer->name);
    if (offset) {
        report_text(" at offset ");
        report_decimal(*offset);
    }
    report_text(" (it has ");
    report_decimal((int64_t)buffer->size);
    report_text(" bytes)\n");
    report_end();
}

/* Only a write behind this one cannot be the overrun of another output. */
static bool is_lowest_output(const struct operation *operation, const struct buffer *buffer) {
    const struct buffer *other = operation->outputs[operation->outputs[0] == buffer];
    return is_output(operation, buffer) &&
           (!other || (uintptr_t)other->bytes > (uintptr_t)buffer->bytes);
}

void buffers_check(const struct operation *operation) {
    /* Outputs first: an overrun of one may have gone on into its neighbour. */
    for (unsigned pass = 0; pass < 2; pass++) {
        for (struct buffer *const *b = scheme_buffers; *b; b++) {
            for (ptrdiff_t k = 0; k < GUARD_BYTES && is_output(operation, *b) == !pass; k++) {
                ptrdiff_t after = (ptrdiff_t)(*b)->size + k, before = -1 - k;
                if ((*b)->bytes[after] != guard(after)) {
                    complain(operation, " wrote past the end of ", *b, &after,
                             k < NEAR || is_lowest_output(operation, *b));
                }
                if ((*b)->bytes[before] != guard(before)) {
                    complain(operation, " wrote before the start of ", *b, &before, k < NEAR);
                }
            }
        }
    }
    size_t used = 0;
    for (struct buffer *const *b = scheme_buffers; *b; b++) {
        if (is_output(operation, *b)) {
            continue;
        }
        const uint8_t *copy = copy_of(*b, &used);
        for (ptrdiff_t k = 0; copy && (size_t)k < (*b)->size; k++) {
            if (copy[k] != (*b)->bytes[k]) {
                complain(operation, " changed its input ", *b, &k, true);
            }
        }
        if (!copy && checksum(*b) != (*b)->checksum) {
            complain(operation, " changed its input ", *b, NULL, true);
        }
    }
}

bool buffers_equal(const struct buffer *left, const struct buffer *right) {
    return left->size == right->size && memcmp(left->bytes, right->bytes, left->size) == 0;
}

void buffer_randomise(struct buffer *buffer) {
    randombytes(buffer->bytes, buffer->size);
}

void buffer_flip_random_bit(struct buffer *buffer) {
    uint32_t bit;
    randombytes((uint8_t *)&bit, sizeof bit);
    buffer->bytes[bit / 8 % buffer->size] ^= (uint8_t)(1 << bit % 8);
}

void buffer_show(const struct buffer *buffer) {
    if (harness_shows != SHOW_NOTHING) {
        report_hex(harness_shows == SHOW_LABELLED ? buffer->name : NULL, buffer->bytes,
                   buffer->size);
    }
}
