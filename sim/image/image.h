/* Puts an ELF file or a raw binary into flash, trusting nothing in it. A core's addresses.h
 * supplies the memories, CHIP_NAME, ELF_MACHINE and ELF_MACHINE_NAME. */
#ifndef SIM_IMAGE_H
#define SIM_IMAGE_H

#include "addresses.h"

#include <stdbool.h>

struct span {
    const uint8_t *bytes; /* NULL if it does not lie within the file */
    uint64_t size;
};

bool is_elf(struct span file);

/* Each of these returns NULL, or why it cannot. */
const char *load_flash(struct memory *memory, struct span file);
/* Of an ELF file that has been loaded. If it has no such section, that is left as it is. */
const char *find_section(struct span file, const char *name, struct span *section);

#endif
