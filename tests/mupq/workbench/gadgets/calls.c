#include "randombytes.h"

void sound(const uint32_t *shares, uint32_t *out);

volatile uint32_t key[2], counter, sink;

int ignores(void) {
    return 7;
}

__attribute__((noipa)) int unmask(const uint32_t *shares) {
    volatile uint32_t secret = shares[0] ^ shares[1]; /* which stays on the stack */
    while (secret & 1) {                              /* so that the traces part */
        sink = secret >>= 1;
    }
    return secret != 0;
}

int compares(const uint32_t *shares, uint32_t *out) {
    sound(shares, out);
    sink = 0;
    unmask(shares);
    sound(shares, out);
    return 0;
}

static inline void reveal(const volatile uint32_t *shares) {
    __asm__ volatile("ldrd r2, r3, [%0]; eor r2, r3; mov r2, #0" : : "r"(shares) : "r2", "r3");
}

void compares_inline(const uint32_t *shares, uint32_t *out) {
    sound(shares, out);
    reveal(shares);
}

/* Each of these two leaves random bytes after the shares. */
void with_randombytes(const uint32_t *shares, uint32_t *out) {
    sound(shares, out);
    randombytes((uint8_t *)(out + 2), 7);
}

void with_the_chips_generator(const uint32_t *shares, uint32_t *out) {
    volatile uint32_t *rng = (volatile uint32_t *)0x50060800;
    sound(shares, out);
    while (!(rng[1] & 1)) {
    }
    out[2] = rng[2];
}

void from_a_variable(uint32_t *out) {
    sound((const uint32_t *)key, out);
}

void counts(const uint32_t *shares) {
    counter++;
    reveal(shares);
}

uint32_t by_value(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e) {
    return a ^ b ^ c ^ d ^ e;
}
