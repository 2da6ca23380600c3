/* Sets the board up and does nothing. The image keeps every symbol of the folder and of common/,
 * so that mupq.board.Library can call them. */
#include "../harness.h"

int main(void) {
    hal_setup(harness_job()->flags & JOB_CLOCK_FAST ? CLOCK_FAST : CLOCK_BENCHMARK);
    interrupts_off(); /* no interrupt may count towards a call, or write on its stack */
    board_halt();
}
