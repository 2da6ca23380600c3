/* What the Cortex-M4's files and its boards use of each other. */
#ifndef PKM4_PROCESSOR_H
#define PKM4_PROCESSOR_H

#include "../../hal/board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define DWT_CYCCNT REGISTER(0xE0001004)

/* cycles.c */
void cycles_start(void);
/* Gives the next 2^27 cycles without an interrupt, so that equal work has equal counts. */
void cycles_postpone_interrupt(void);
bool cycles_are_counted(void);
bool cycles_agree_with_systick(uint64_t cycles); /* on the time since the interrupt was postponed */

/* generator.c */
int generator_draw(uint8_t *out, size_t size);
extern struct generator_use {
    uint32_t cycles, bytes;
} generator_use;

/* memory.c */
extern char *hal_stack_limit;            /* the lowest address that the stack may reach */
void *memory_grow_heap(ptrdiff_t bytes); /* NULL if there is no room */
bool memory_is_intact(void);             /* false once the stack has run over the end of the data */
void memory_guard_data(void);
size_t memory_used_below(const void *top);
void memory_refresh(
    void); /* the folder's and the C library's variables, and the heap, as at reset */

#endif
