#include "image.h"

#include <ctype.h>
#include <string.h>

enum { ELF_HEADER = 52, PROGRAM_HEADER = 32, SECTION_HEADER = 40, ET_EXEC = 2, PT_LOAD = 1 };

static const char truncated[] = "the ELF file is truncated";

static struct span part(struct span file, uint64_t offset, uint64_t size) {
    return (struct span){offset + size <= file.size ? file.bytes + offset : NULL, size};
}

static uint32_t half(const uint8_t *at) {
    return at[0] | at[1] << 8;
}

static uint32_t word(const uint8_t *at) {
    return half(at) | half(at + 2) << 16;
}

static const char *load_segments(struct memory *memory, struct span file) {
    const uint32_t lowest = FLASH_BASE;
    unsigned count = half(file.bytes + 44);
    struct span table = part(file, word(file.bytes + 28), count * PROGRAM_HEADER);
    if (!table.bytes) {
        return truncated;
    }
    for (const uint8_t *h = table.bytes; count--; h += PROGRAM_HEADER) {
        struct span content = part(file, word(h + 4), word(h + 16));
        uint32_t address = word(h + 12);
        if (word(h) != PT_LOAD || content.size == 0) {
            continue;
        }
        if (!content.bytes) {
            return truncated;
        }
        uint8_t *target = memory_at(memory, address, (uint32_t)content.size);
        if (!target || address < lowest) {
            return "the ELF file is not linked for an " CHIP_NAME
                   ": a segment is outside its memory";
        }
        memcpy(target, content.bytes, content.size);
    }
    return NULL;
}

static const char *load_elf(struct memory *memory, struct span file) {
    if (file.size < ELF_HEADER) {
        return truncated;
    }
    if (file.bytes[4] != 1 || file.bytes[5] != 1 || half(file.bytes + 18) != ELF_MACHINE) {
        return "the ELF file is not for " ELF_MACHINE_NAME;
    }
    if (half(file.bytes + 16) != ET_EXEC) {
        return "the ELF file is not a linked program";
    }
    return load_segments(memory, file);
}

bool is_elf(struct span file) {
    return file.size >= 4 && memcmp(file.bytes, "\177ELF", 4) == 0;
}

const char *load_flash(struct memory *memory, struct span file) {
    const uint8_t *bytes = file.bytes;
    memset(memory->flash, 0xFF, FLASH_SIZE);
    if (is_elf(file)) {
        return load_elf(memory, file);
    }
    if (file.size >= 11 && bytes[0] == ':' && isxdigit(bytes[1]) && isxdigit(bytes[3])) {
        return "the image is in Intel HEX; give the .elf or the .bin instead";
    }
    if (file.size < 8 || file.size > FLASH_SIZE) {
        return file.size < 8 ? "the image is empty or truncated"
                             : "the image exceeds the " FLASH_SIZE_TEXT " of flash";
    }
    memcpy(memory->flash, bytes, file.size);
    return NULL;
}

const char *find_section(struct span file, const char *wanted, struct span *section) {
    unsigned count = half(file.bytes + 48), names_at = half(file.bytes + 50);
    struct span table = part(file, word(file.bytes + 32), count * SECTION_HEADER);
    if (!table.bytes) {
        return truncated;
    }
    uint64_t names = names_at < count ? word(table.bytes + names_at * SECTION_HEADER + 16) : 0;
    for (const uint8_t *h = table.bytes; count--; h += SECTION_HEADER) {
        struct span name = part(file, names + word(h), strlen(wanted) + 1);
        if (name.bytes && memcmp(name.bytes, wanted, name.size) == 0) {
            *section = part(file, word(h + 16), word(h + 20));
            return section->bytes ? NULL : truncated;
        }
    }
    return NULL;
}
