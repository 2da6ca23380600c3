/* A processor that is nothing like the Cortex-M4: 256 bytes, with an instruction at each. */
#include <stddef.h>
#include <stdint.h>

enum { CODE_SLOTS = 257 };

struct memory {
    uint8_t bytes[256];
};

static inline uint32_t code_slot(uint32_t pc) {
    return pc < 256 ? pc : 256;
}

static inline uint8_t *memory_at(struct memory *memory, uint32_t address, uint32_t size) {
    return address + size <= 256 ? memory->bytes + address : NULL;
}
