/* Flashes an image, and checks that the core could start from it. */
#include "image/image.h"

#include "board.h"

#include <stdlib.h>

static const char *load_markers(struct board *b, struct span file) {
    struct span section = {0};
    const char *error = find_section(file, ".debug_pkm4_markers", &section);
    if (section.bytes && !read_markers(&b->markers, section.bytes, section.size)) {
        return "the ELF file's crypto_declassify markers are damaged";
    }
    return error;
}

static const char *check_vectors(struct board *b) {
    uint32_t sp = get_bytes(b->memory.flash, 4), entry = get_bytes(b->memory.flash + 4, 4);
    if (!memory_at(&b->memory, sp - 4, 4) || bank_of(sp - 4) == BANK_FLASH) {
        return "not an " CHIP_NAME " image: its first word, the stack pointer, is not in RAM";
    }
    if (!(entry & 1) || !memory_at(&b->memory, entry - 1, 2)) {
        return "not an " CHIP_NAME " image: its second word, the reset vector, is not Thumb code";
    }
    return NULL;
}

const char *sim_load(struct board *b, const uint8_t *bytes, size_t size) {
    struct span file = {bytes, size};
    forget_code(b);
    free(b->markers.all);
    b->markers = (struct markers){0};
    const char *error = load_flash(&b->memory, file);
    if (!error && is_elf(file)) {
        error = load_markers(b, file);
    }
    reset_core(b);
    b->stop = SIM_RUNNING;
    return error ? error : check_vectors(b);
}
