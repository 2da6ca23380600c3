/* What the AVR's files use of each other. */
#ifndef PKM4_PROCESSOR_H
#define PKM4_PROCESSOR_H

#include "../../hal/board.h"

/* cycles.c. The time stands still between a pause and a resumption. Each happens exactly where
 * trampoline.S reads Timer1: before the call of cycles_pause, and after that of cycles_resume. */
void cycles_start(void);
bool cycles_pause(uint16_t reading); /* false if it was paused already */
void cycles_resume(void);
bool cycles_are_sound(void); /* false once a timer has another mode, or Timers 1 and 3 disagree */

/* startup.c */
void libc_start(void); /* sends stdout and stderr to the serial line */

/* memory.c */
extern char *hal_stack_limit; /* the lowest address that the stack may reach */
bool memory_is_intact(void);  /* false once the stack has run over the end of the data */
void memory_guard_data(void);
size_t memory_used_below(const void *top);
void memory_refresh(void); /* the folder's and the C library's variables, as at reset */

#endif
