/* Reads the records that common/crypto_declassify.h leaves in an ELF file. Each is an address, and
 * a string with the compiler's own operands, such as "public [sp, #8];#32" or "secret [r0];r1". */
#include "watch.h"

#include <stdlib.h>
#include <string.h>

static bool read_register(const char **text, uint8_t *reg) {
    static const char *const names[] = {"sb", "sl", "fp", "ip", "sp", "lr"}; /* r9 to r14 */
    for (unsigned k = 0; k < 6; k++) {
        if (strncmp(*text, names[k], 2) == 0) {
            *text += 2;
            *reg = 9 + k;
            return true;
        }
    }
    if (**text != 'r') {
        return false;
    }
    char *end;
    unsigned long number = strtoul(*text + 1, &end, 10);
    *text = end;
    *reg = number < PC ? (uint8_t)number : ZERO;
    return number < PC;
}

/* A register, an immediate, or both. */
static bool read_operand(const char *text, struct operand *operand) {
    *operand = (struct operand){ZERO, 0};
    if (*text != '#' && !read_register(&text, &operand->reg)) {
        return false;
    }
    text += strspn(text, ", ");
    operand->offset = *text == '#' ? (uint32_t)strtol(text + 1, NULL, 0) : 0;
    return true;
}

static bool read_marker(struct marker *marker, const char *text) {
    const char *size = strchr(text, ';');
    marker->secret = strncmp(text, "secret ", 7) == 0;
    if (!size || (!marker->secret && strncmp(text, "public ", 7) != 0)) {
        return false;
    }
    marker->in_memory = text[7] == '[';
    return read_operand(text + 7 + marker->in_memory, &marker->object) &&
           read_operand(size + 1, &marker->size);
}

static int by_address(const void *left, const void *right) {
    uint32_t a = ((const struct marker *)left)->pc, b = ((const struct marker *)right)->pc;
    return (a > b) - (a < b);
}

bool read_markers(struct markers *markers, const uint8_t *section, size_t size) {
    markers->all = calloc(size / 5 + 1, sizeof *markers->all);
    while (markers->all && size > 4) {
        struct marker *marker = &markers->all[markers->count];
        const uint8_t *end = memchr(section + 4, 0, size - 4);
        if (!end || !read_marker(marker, (const char *)section + 4)) {
            return false;
        }
        memcpy(&marker->pc, section, 4);
        marker->pc &= ~1u;
        markers->count++;
        size -= (size_t)(end + 1 - section);
        section = end + 1;
    }
    if (markers->count) {
        qsort(markers->all, markers->count, sizeof *markers->all, by_address);
    }
    return markers->all && size == 0;
}

const struct marker *marker_at(const struct markers *markers, uint32_t pc) {
    const struct marker key = {.pc = pc};
    return markers->count ? bsearch(&key, markers->all, markers->count, sizeof key, by_address)
                          : NULL;
}
