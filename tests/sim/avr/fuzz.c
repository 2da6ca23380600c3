/* Runs random flash under the sanitizers, with every observer, and prints the cycles that ran. */
#include "sim.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static uint8_t flash[128 << 10], text[1 << 16];
    static const uint32_t functions[] = {0, 0x400, 0x8000};
    uint64_t cycles = 0;
    for (unsigned round = 0; round < 12; round++) {
        struct board *board = sim_new(0);
        for (size_t k = 0; k < sizeof flash; k++) {
            flash[k] = (uint8_t)rand();
        }
        if (sim_load(board, flash, sizeof flash)) {
            return 1;
        }
        if (round % 3 == 1) {
            sim_track_secrets(board);
            sim_declare_variable_time(board, 0x1000, 0x4000);
            sim_profile_start(board, functions, 3);
        } else if (round % 3 == 2) {
            sim_check_memory(board, 0, 0x1000);
            sim_grant(board, 0x800400, 0x1000, RIGHT_STACK);
            sim_pause_check(board, false);
        }
        for (unsigned start = 0; start < 5000; start++) {
            uint32_t near_the_end = sizeof flash - (uint32_t)rand() % 8;
            sim_set_register(board, SIM_AVR_PC, start % 8 ? (uint32_t)rand() : near_the_end);
            sim_set_register(board, SIM_AVR_SP, (uint32_t)rand() % 0x4200);
            sim_mark_registers(board, (uint32_t)rand());
            sim_run(board, 200);
            sim_take_serial(board, text, sizeof text);
        }
        cycles += sim_cycles(board);
        sim_free(board);
    }
    printf("%llu\n", (unsigned long long)cycles);
}
