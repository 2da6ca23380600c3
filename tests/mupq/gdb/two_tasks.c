/* The least of an RTOS: a supervisor call starts a task on its own stack. The second task faults.
 */
#include <stdint.h>

static uint64_t stacks[2][64];

__attribute__((naked)) static void supervisor(void) {
    __asm__("msr psp, r4; mvn lr, #2; bx lr");
}

static void switch_to(void (*task)(void), unsigned k) {
    register uint32_t *frame __asm__("r4") = (uint32_t *)&stacks[k][56];
    frame[5] = 0;
    frame[6] = (uint32_t)task & ~1u;
    frame[7] = 1 << 24;
    __asm__ volatile("svc 0" ::"r"(frame) : "memory");
}

static void fails(void) {
    __asm__ volatile("udf");
}

static void second(void) {
    fails();
}

static void first(void) {
    switch_to(second, 1);
}

void reset(void) {
    switch_to(first, 0);
}

__attribute__((section(".vectors"), used)) static void (*const vectors[16])(void) = {
    (void (*)(void))0x20010000, reset, [11] = supervisor};
