/* fuzz SEED ROUNDS FILE.elf: damaged copies of that file, and random code, for the sanitizers.
 *
 * Random code runs on two boards. One is watched, and so is timed an instruction at a time; the
 * other uses remembered timings. They must agree, and the profile must hold every cycle. */
#include "sim.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLASH = 0x08000000, RAM = 0x20000000, CODE_BYTES = 4096, LONGEST_FILE = 1 << 20 };
enum { VECTORS = 128, ENTRY = 4 * VECTORS, SKIPPER = ENTRY + 24, PC = 15, SECONDS_A_ROUND = 60 };
#define COUNT(array) (sizeof(array) / sizeof *(array))

static uint64_t state;
static unsigned long loaded, refused, stops[SIM_RESET + 1];

static uint32_t below(uint64_t bound) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state >> 32) % bound);
}

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "it is not so that %s\n", what);
        abort();
    }
}

static uint32_t any_word(void) {
    static const uint32_t places[] = {
        0,          FLASH,      FLASH + 0xFFFC0, RAM,        0x2001BFC0, 0x2001FFC0, 0x10000000,
        0x1000FFC0, 0x22000000, 0x42470000,      0x40023800, 0x40023830, 0x40023C00, 0x40020000,
        0x40004400, 0x50060800, 0xE0001000,      0xE000E010, 0xE000E100, 0xE000E200, 0xE000E400,
        0xE000ED00, 0xE000ED80, 0xE000EF00,      0xFFFFFFC0, 0x7FFFFFC0, 0x2009FFC0, 0x40021000,
        0x40021080, 0x40022000, 0x40008000,      0x48001800};
    uint32_t place = places[below(COUNT(places))];
    return below(4) == 0 ? below(1ull << 32) : place + (below(4) ? 4 * below(16) : below(64));
}

static void load_damaged(const uint8_t *file, size_t whole) {
    size_t size = below(4) ? whole : below(whole);
    uint8_t *copy = malloc(size + !size); /* of the very size, so that ASan sees a read past it */
    memcpy(copy, file, size);
    for (unsigned changes = below(5); size >= 256 && changes; changes--) {
        size_t at = below(2) ? below(124) : below(size - 4);
        uint32_t word = below(2) ? any_word() : below(2 * size);
        memcpy(copy + (below(2) ? at : at & ~3u), &word, below(2) ? 4 : 1);
    }
    struct board *board = sim_new(0);
    if (sim_load(board, copy, size)) {
        refused++;
    } else {
        loaded++;
        sim_track_secrets(board);
        sim_run(board, 2000);
    }
    sim_free(board);
    free(copy);
}

static void write_random_image(uint32_t *image) {
    /* clang-format off */
    static const uint16_t start[] = {
        /* Stores ones to CPACR and to RCC's enable registers, and then idles. */
        0x4803, 0x4904, 0x43D2, 0x6002, 0x600A, 0x604A, 0x610A, 0xE7FE,
        0xED88, 0xE000, 0x3830, 0x4002,
        /* At SKIPPER: a handler that returns to Thumb code one halfword further on. */
        0x9C06, 0x3402, 0x9406, 0x2401, 0x0624, 0x9407, 0x4770,
    };
    /* clang-format on */
    static const uint16_t rare[] = {0xBF08, 0xBF1A, 0xBF30, 0x4770, 0xDF00, 0xD0FA, 0xD1F0, 0xB662};
    uint16_t code[CODE_BYTES / 2];
    for (size_t k = 0; k < COUNT(code); k++) {
        unsigned kind = below(16);
        code[k] = kind == 0  ? rare[below(COUNT(rare))]
                  : kind < 8 ? below(0x7000)
                  : kind < 9 ? 0xEC00 + below(0x300)
                             : below(0x10000);
        if (kind == 8 && k + 1 < COUNT(code)) {
            code[++k] = (below(0x10000) & 0xF1FF) | 0xA00; /* the FPU */
        }
    }
    memcpy(image, code, sizeof code);
    memcpy(image + VECTORS, start, sizeof start);
    for (unsigned k = 2; k < VECTORS; k++) {
        image[k] = (FLASH + (below(8) ? SKIPPER : ENTRY + below(CODE_BYTES - ENTRY))) | 1;
    }
    image[0] = RAM + 0x10000;
    image[1] = FLASH + ENTRY + 1;
}

static void set_on_both(struct board **boards, unsigned number, uint32_t value) {
    sim_set_register(boards[0], number, value);
    sim_set_register(boards[1], number, value);
}

/* Most registers point at something. */
static void start_at(struct board **boards, uint32_t pc) {
    for (unsigned number = 0; number < 64; number++) {
        set_on_both(boards, number, below(2) ? any_word() : RAM + 0x8000 + 4 * below(64));
    }
    set_on_both(boards, 13, below(50) ? RAM + 0x10000 : any_word() & ~3u);
    set_on_both(boards, SIM_XPSR, below(16) << 28 | 1 << 24);
    set_on_both(boards, PC, pc);
}

static enum sim_stop run_a_little(struct board **boards) {
    static uint8_t serial[1 << 16];
    enum sim_stop stop = sim_run(boards[0], 300);
    require(sim_run(boards[1], 300) == stop, "both boards stop for one reason");
    require(sim_cycles(boards[0]) == sim_cycles(boards[1]), "both boards count the same");
    for (unsigned number = 0; number <= SIM_FPSCR; number++) {
        require(sim_register(boards[0], number) == sim_register(boards[1], number),
                "both boards have the same registers");
    }
    sim_take_serial(boards[0], serial, sizeof serial);
    sim_take_serial(boards[1], serial, sizeof serial);
    stops[stop]++;
    return stop;
}

static void check_profile(struct board *board) {
    const struct sim_node *nodes;
    const struct sim_line *lines;
    uint64_t in_nodes = 0, in_lines = 0;
    for (size_t k = sim_profile_nodes(board, &nodes); k--;) {
        in_nodes += nodes[k].cycles;
    }
    for (size_t k = sim_profile_lines(board, &lines); k--;) {
        in_lines += lines[k].cycles;
    }
    require(in_nodes == sim_cycles(board) && in_lines == in_nodes, "the profile has every cycle");
}

static void ignore(uint32_t address) {
    (void)address;
}

static void run_random_code(void) {
    static const uint32_t functions[] = {FLASH + ENTRY, FLASH + 1024, FLASH + 2048, RAM};
    uint32_t image[CODE_BYTES / 4];
    struct board *boards[] = {sim_new(1), sim_new(1)};
    write_random_image(image);
    sim_profile_start(boards[0], functions, COUNT(functions));
    sim_profile_start(boards[1], functions, COUNT(functions));
    sim_set_hook(boards[1], ignore); /* so that it times each instruction by itself */
    sim_track_secrets(boards[1]);
    sim_mark(boards[1], RAM + 0x8000, 128, true);
    sim_declare_variable_time(boards[1], FLASH + 2048, FLASH + 2300);
    for (unsigned resets = 0; resets < 30; resets++) {
        for (unsigned k = 0; k < 2; k++) {
            require(!sim_load(boards[k], (const uint8_t *)image, sizeof image), "the image loads");
            sim_run(boards[k], 100);
        }
        /* Comes back to one place, so that remembered timings are met with other operands. */
        uint32_t pc = FLASH + ENTRY + below(CODE_BYTES - ENTRY);
        enum sim_stop stop = SIM_FAULT;
        for (unsigned k = 0; k < 200 && stop != SIM_LOCKUP && stop != SIM_IDLE; k++) {
            if (k == 0 || (stop == SIM_FAULT && below(4) == 0)) {
                start_at(boards, pc + below(16));
            }
            stop = run_a_little(boards);
        }
    }
    check_profile(boards[0]);
    check_profile(boards[1]);
    sim_free(boards[0]);
    sim_free(boards[1]);
}

int main(int count, char **arguments) {
    static uint8_t file[LONGEST_FILE];
    FILE *sample = count == 4 ? fopen(arguments[3], "rb") : NULL;
    require(sample, "the arguments are SEED ROUNDS FILE.elf");
    size_t size = fread(file, 1, sizeof file, sample);
    fclose(sample);
    state = strtoull(arguments[1], NULL, 10);
    for (unsigned long rounds = strtoul(arguments[2], NULL, 10); rounds; rounds--) {
        alarm(SECONDS_A_ROUND); /* a hang is a failure too */
        for (unsigned k = 0; k < 20; k++) {
            load_damaged(file, size);
        }
        run_random_code();
    }
    printf("loaded %lu\nrefused %lu\n", loaded, refused);
    for (unsigned stop = 0; stop < COUNT(stops); stop++) {
        printf("stop%u %lu\n", stop, stops[stop]);
    }
}
