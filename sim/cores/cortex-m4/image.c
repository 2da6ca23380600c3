/* Puts an ELF file or a raw binary into flash, trusting nothing in it. */
#include "board.h"

#include <ctype.h>
#include <stdlib.h>

enum { ELF_HEADER = 52, PROGRAM_HEADER = 32, SECTION_HEADER = 40, EM_ARM = 40, PT_LOAD = 1 };

struct span {
    const uint8_t *bytes; /* NULL if it does not lie within the file */
    uint64_t size;
};

static struct span part(struct span file, uint64_t offset, uint64_t size) {
    return (struct span){offset + size <= file.size ? file.bytes + offset : NULL, size};
}

static uint32_t word(const uint8_t *at) {
    return get_bytes(at, 4);
}

static const char *load_segments(struct board *b, struct span file) {
    unsigned count = get_bytes(file.bytes + 44, 2);
    struct span table = part(file, word(file.bytes + 28), count * PROGRAM_HEADER);
    if (!table.bytes) {
        return "the ELF file is truncated";
    }
    for (const uint8_t *h = table.bytes; count--; h += PROGRAM_HEADER) {
        struct span content = part(file, word(h + 4), word(h + 16));
        uint32_t address = word(h + 12);
        if (word(h) != PT_LOAD || content.size == 0) {
            continue;
        }
        if (!content.bytes) {
            return "the ELF file is truncated";
        }
        uint8_t *target = memory_at(&b->memory, address, (uint32_t)content.size);
        if (!target || address < FLASH_BASE) {
            return "the ELF file is not linked for an " CHIP_NAME
                   ": a segment is outside its memory";
        }
        memcpy(target, content.bytes, content.size);
    }
    return NULL;
}

static const char *load_markers(struct board *b, struct span file) {
    static const char wanted[] = ".debug_pkm4_markers";
    unsigned count = get_bytes(file.bytes + 48, 2), names_at = get_bytes(file.bytes + 50, 2);
    struct span table = part(file, word(file.bytes + 32), count * SECTION_HEADER);
    if (!table.bytes) {
        return "the ELF file is truncated";
    }
    uint64_t names = names_at < count ? word(table.bytes + names_at * SECTION_HEADER + 16) : 0;
    for (const uint8_t *h = table.bytes; count--; h += SECTION_HEADER) {
        struct span name = part(file, names + word(h), sizeof wanted);
        if (name.bytes && memcmp(name.bytes, wanted, sizeof wanted) == 0) {
            struct span section = part(file, word(h + 16), word(h + 20));
            bool whole = section.bytes && read_markers(&b->markers, section.bytes, section.size);
            return whole ? NULL : "the ELF file's crypto_declassify markers are damaged";
        }
    }
    return NULL;
}

static const char *load_elf(struct board *b, struct span file) {
    if (file.size < ELF_HEADER) {
        return "the ELF file is truncated";
    }
    if (file.bytes[4] != 1 || file.bytes[5] != 1 || get_bytes(file.bytes + 18, 2) != EM_ARM) {
        return "the ELF file is not for a 32-bit little-endian ARM processor";
    }
    if (get_bytes(file.bytes + 16, 2) != 2) {
        return "the ELF file is not a linked program";
    }
    const char *error = load_segments(b, file);
    return error ? error : load_markers(b, file);
}

static const char *check_vectors(struct board *b) {
    uint32_t sp = word(b->memory.flash), entry = word(b->memory.flash + 4);
    if (!memory_at(&b->memory, sp - 4, 4) || bank_of(sp - 4) == BANK_FLASH) {
        return "not an " CHIP_NAME " image: its first word, the stack pointer, is not in RAM";
    }
    if (!(entry & 1) || !memory_at(&b->memory, entry - 1, 2)) {
        return "not an " CHIP_NAME " image: its second word, the reset vector, is not Thumb code";
    }
    return NULL;
}

const char *sim_load(struct board *b, const uint8_t *file, size_t size) {
    const char *error = NULL;
    blocks_forget(&b->blocks);
    free(b->markers.all);
    b->markers = (struct markers){0};
    memset(b->memory.flash, 0xFF, FLASH_SIZE);
    if (size >= 4 && memcmp(file, "\177ELF", 4) == 0) {
        error = load_elf(b, (struct span){file, size});
    } else if (size >= 11 && file[0] == ':' && isxdigit(file[1]) && isxdigit(file[3])) {
        error = "the image is in Intel HEX; give the .elf or the .bin instead";
    } else if (size < 8 || size > FLASH_SIZE) {
        error = size < 8 ? "the image is empty or truncated"
                         : "the image exceeds the " FLASH_SIZE_TEXT " of flash";
    } else {
        memcpy(b->memory.flash, file, size);
    }
    reset_core(b);
    b->stop = SIM_RUNNING;
    return error ? error : check_vectors(b);
}
