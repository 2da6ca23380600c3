/* Runs a folder's operations with two sets of keys, and says in how many bytes the stack below them
 * and the registers that they may change then differ. */
#include "api.h"
#include "randombytes.h"

#include <stdio.h>
#include <string.h>

enum { DEPTH = 256 << 10, REGISTERS = 656, MESSAGE = 32 };

struct residue {
    uint8_t registers[REGISTERS], stack[DEPTH];
};

/* Both turns use the same addresses, since a callee may save one of them on the stack. */
static struct residue left[3] __attribute__((aligned(16))), before[3], *volatile next;
static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], out[CRYPTO_BYTES + MESSAGE];
static uint64_t state;
static volatile int turn; /* in a register, it would be saved on the stack */

int randombytes(uint8_t *bytes, size_t size) {
    while (size--) {
        *bytes++ = (uint8_t)((state = state * 6364136223846793005 + 1) >> 56);
    }
    return 0;
}

#if defined(__aarch64__)
#define STACK_POINTER "mov %0, sp"
#define KEEP_REGISTERS                                                                      \
    "ldr x0, %0\n"                                                                          \
    ".irp k, 1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18\nstr x\\k, [x0], #8\n.endr\n"     \
    ".irp k, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28," \
    "29,30,31\nstr q\\k, [x0], #16\n.endr" : : "m"(*where)                                  \
        : "x0", "memory"
#elif defined(__arm__)
#define STACK_POINTER "mov %0, sp"
#define KEEP_REGISTERS                                                                          \
    "ldr r0, %0\nstm r0!, {r1-r3, r12}\nvstm r0!, {d0-d15}\nvstm r0, {d16-d31}" : : "m"(*where) \
        : "r0", "memory"
#else
#define STACK_POINTER "mov %%rsp, %0"
#define KEEP_REGISTERS "" : : "m"(*where) : "memory"
#endif

typedef int operation(void *, void *, void *, size_t, void *);

static __attribute__((noinline)) void run(void *function, void *a, void *b, void *c) {
    struct residue *volatile where[1] = {next++};
    volatile uint8_t *top;
    __asm__ volatile(STACK_POINTER : "=r"(top));
    for (size_t k = 0; k < DEPTH; k++) {
        top[k - DEPTH] = 0xA5;
    }
    ((operation *)function)(a, b, c, MESSAGE, sk);
    __asm__ volatile(KEEP_REGISTERS);
    for (size_t k = 0; k < DEPTH; k++) {
        (*where)->stack[k] = top[k - DEPTH];
    }
}

static __attribute__((noinline)) void run_all(void) {
#if defined(CRYPTO_CIPHERTEXTBYTES)
    static uint8_t ct[CRYPTO_CIPHERTEXTBYTES];
    run(crypto_kem_keypair, pk, sk, NULL);
    run(crypto_kem_enc, ct, out, pk);
    run(crypto_kem_dec, out, ct, sk);
#elif defined(RESIDUE_OF_SIGNING)
    static size_t length;
    static uint8_t message[MESSAGE];
    run(crypto_sign_keypair, pk, sk, NULL);
    run(crypto_sign, out, &length, message);
#else
    run(crypto_dh_keypair, pk, sk, NULL);
    run(crypto_dh, out, pk, sk);
#endif
}

static unsigned differences(const uint8_t *a, const uint8_t *b, size_t size) {
    unsigned count = 0;
    while (size--) {
        count += *a++ != *b++;
    }
    return count;
}

int main(void) {
    for (turn = 0; turn < 2; turn++) {
        memcpy(before, left, sizeof left);
        next = left;
        run_all();
    }
    for (int k = 0; k < 3; k++) {
        printf("%u %u\n", differences(before[k].registers, left[k].registers, REGISTERS),
               differences(before[k].stack, left[k].stack, DEPTH));
    }
}
