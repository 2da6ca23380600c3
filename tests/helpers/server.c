/* Calls any function for a test. A request is a function's address and six arguments, each a number
 * and a size: with a size, that many bytes follow and are passed by address. The answer is the
 * returned word, and those bytes again. */
#include <stdint.h>
#include <stdio.h>

enum { ARGUMENTS = 6 };
typedef uintptr_t function(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

int PQCLEAN_randombytes(uint8_t *out, size_t size) {
    (void)out, (void)size;
    return -1;
}

int main(void) {
    static _Alignas(16) uint8_t buffers[ARGUMENTS][1 << 13];
    uint32_t head[1 + 2 * ARGUMENTS];
    while (fread(head, sizeof head, 1, stdin)) {
        uintptr_t a[ARGUMENTS];
        for (int k = 0; k < ARGUMENTS; k++) {
            size_t size = fread(buffers[k], 1, head[2 + 2 * k], stdin);
            a[k] = (size ? (uintptr_t)buffers[k] : 0) + head[1 + 2 * k];
        }
        uint32_t value = ((function *)(uintptr_t)head[0])(a[0], a[1], a[2], a[3], a[4], a[5]);
        fwrite(&value, sizeof value, 1, stdout);
        for (int k = 0; k < ARGUMENTS; k++) {
            fwrite(buffers[k], 1, head[2 + 2 * k], stdout);
        }
        fflush(stdout);
    }
}
