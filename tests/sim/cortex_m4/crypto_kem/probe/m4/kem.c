/* No KEM: each operation exercises one property of the board. */
#include "api.h"

#include "hal.h"

#include <string.h>

#define DWT_CYCCNT (*(volatile uint32_t *)0xE0001004)
#define SYSTICK ((volatile uint32_t *)0xE000E010)

/* Sleeps through 40 of the HAL's interrupts, which is more than 2^32 cycles. */
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    (void)pk, (void)sk;
    __asm__ volatile(".rept 40; wfi; .endr");
    return 0;
}

/* A thousand loads from the stack that overlap nothing. */
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    (void)ct, (void)pk;
    __asm__ volatile(".balign 4; .rept 1000; ldr r3, [sp]; mov r3, r3; .endr" ::: "r3");
    memset(ss, 0, CRYPTO_BYTES);
    return 0;
}

/* A thousand lines of flash, of four cycles each. */
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    (void)ct, (void)sk;
    __asm__ volatile(".balign 4; .rept 4000; mov.w r3, #0; .endr" ::: "r3");
    memset(ss, 0, CRYPTO_BYTES);
    return 0;
}

/* By the HAL's count, which nothing but its interrupt reads in the meantime. */
void time_a_long_sleep(uint64_t *cycles) {
    uint64_t start = hal_get_time();
    __asm__ volatile("cpsie i; .rept 70; wfi; .endr; cpsid i");
    *cycles = hal_get_time() - start;
}

/* Reads the count across a wrap of the DWT, with an interrupt every `period` cycles. Returns the
 * longest step between two readings, in which a step back shows as a huge one. */
uint32_t longest_step_across_a_wrap(uint32_t period) {
    uint64_t longest = 0;
    DWT_CYCCNT = 0xFFFFF000;
    uint64_t first = hal_get_time(), last = first;
    SYSTICK[1] = period - 1, SYSTICK[2] = 0, SYSTICK[0] = 7;
    __asm__ volatile("cpsie i");
    for (unsigned k = 0; k < 1000; k++) {
        uint64_t now = hal_get_time();
        longest = now - last > longest ? now - last : longest;
        last = now;
    }
    __asm__ volatile("cpsid i");
    return longest >> 31 || last >> 32 != (first >> 32) + 1 ? INT32_MAX : (uint32_t)longest;
}
