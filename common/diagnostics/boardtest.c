/* Shows that a board works, in the lines of pqm4's program of this name. Make defines CLOCK, and
 * BANKS as a string with the name of each further bank of RAM and a free address in it. */
#include "../processors/cortex-m4/processor.h"
#include "../randombytes.h"
#include "../sendfn.h"

#include <ctype.h>
#include <string.h>

enum { BLOCK_BYTES = 4096 };

static __attribute__((noipa)) void use_stack(size_t words) {
    volatile uint32_t frame[words];
    for (size_t k = 0; k < words; k++) {
        frame[k] = 0;
    }
    (void)frame;
}

/* The cycles of a loop that takes `at` through a block by words. */
#define TIMED_LOOP(name, body)                                                 \
    static uint32_t name(uintptr_t at) {                                       \
        uint32_t word = 0, start = DWT_CYCCNT;                                 \
        __asm__ volatile(".balign 4\n1: " body "\n cmp %[at], %[end]\n bne 1b" \
                         : [at] "+&r"(at), [word] "+&r"(word)                  \
                         : [end] "r"(at + BLOCK_BYTES)                         \
                         : "cc", "memory");                                    \
        return DWT_CYCCNT - start;                                             \
    }
TIMED_LOOP(load, "ldr %[word], [%[at]], #4")
TIMED_LOOP(store, "str %[word], [%[at]], #4")
TIMED_LOOP(store_and_load, "str %[word], [%[at]]\n add %[word], #1\n ldr %[word], [%[at]], #4")

static void report(const char *bank, const char *test, uint32_t (*loop)(uintptr_t), uintptr_t at) {
    loop(at); /* so that it is in the cache */
    uint32_t cycles = loop(at);
    serial_put("ram");
    for (; *bank != ' '; bank++) {
        board_put((char)tolower((unsigned char)*bank));
    }
    send_unsigned(test, cycles);
}

static void time_bank(const char *name, uintptr_t block) {
    name += strncmp(name, "SRAM", 4) == 0 ? 4 : 0;
    report(name, " load", load, block);
    report(name, " unalignedload", load, block + 2);
    report(name, " store", store, block);
    report(name, " loadstore", store_and_load, block);
}

static void time_memories(void) {
    static uint32_t block[BLOCK_BYTES / 4 + 1];
    interrupts_off();
    time_bank("SRAM1 ", (uintptr_t)block);
    for (char *next = BANKS; *next; next += *next == ' ') {
        const char *name = next;
        time_bank(name, strtoul(strchr(name, ' '), &next, 10));
    }
}

int main(void) {
    unsigned random;
    hal_setup(CLOCK);
    hal_send_str("Hello world");
    send_unsigned("Stack Size", hal_get_stack_size());
    randombytes((uint8_t *)&random, sizeof random);
    send_unsigned("Random number", random);
    hal_spraystack();
    use_stack(100);
    send_unsigned("stackusage1", hal_checkstack());
    hal_spraystack();
    use_stack(200);
    send_unsigned("stackusage2", hal_checkstack());
    if (cycles_are_counted()) {
        time_memories();
    }
}
