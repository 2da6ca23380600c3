/* An exact cycle count that needs no interrupt.
 *
 * Timer1 counts every cycle, and the others every 1,024th. Timer3 extends Timer1 to 26 bits. Timer0
 * and Timer2 have periods of 255 and 127, which are prime to Timer3's and to each other, so the
 * three together tell how often Timer3 has wrapped. That repeats after 37 hours at 16 MHz. */
#include "../../crypto_declassify.h"
#include "processor.h"

#include <avr/io.h>

enum { CLEAR_ON_MATCH = 2, UNDIVIDED = 1, DIVIDED = 5, TIMER2_DIVIDED = 7, JITTER = 8 };

struct {
    uint16_t resumed; /* Timer1 then; trampoline.S writes it */
    bool is_paused;
    uint64_t before_resumed; /* the timers, shortly before */
    uint64_t counted;        /* until the last pause */
} cycles_clock;

static uint16_t first_phase;

/* How far Timer1 is ahead as Timer3 steps, to within a turn of this loop. */
static __attribute__((noinline)) uint16_t phase(void) {
    for (uint8_t before = TCNT3L; TCNT3L == before;) {
    }
    uint16_t cycles = TCNT1;
    return cycles - (TCNT3 << 10);
}

void cycles_start(void) {
    TCCR0A = TCCR2A = CLEAR_ON_MATCH;
    OCR0A = 255 - 1;
    OCR2A = 127 - 1;
    GTCCR = 1 << PSRSYNC | 1 << PSRASY; /* so that the slow timers step together */
    TCCR0B = DIVIDED;
    TCCR3B = DIVIDED;
    TCCR2B = TIMER2_DIVIDED;
    TCCR1B = UNDIVIDED;
    first_phase = phase();
}

bool cycles_are_sound(void) {
    return TCCR0A == CLEAR_ON_MATCH && TCCR2A == CLEAR_ON_MATCH && !TCCR1A && !TCCR3A &&
           OCR0A == 255 - 1 && OCR2A == 127 - 1 && TCCR0B == DIVIDED && TCCR3B == DIVIDED &&
           TCCR2B == TIMER2_DIVIDED && TCCR1B == UNDIVIDED &&
           (uint16_t)(phase() - first_phase + JITTER) <= 2 * JITTER;
}

static uint64_t read_timers(void) {
    uint16_t ticks, cycles;
    uint8_t of_255, of_127;
    do {
        ticks = TCNT3;
        of_255 = TCNT0;
        of_127 = TCNT2;
        cycles = TCNT1;
    } while (ticks != TCNT3);
    /* 2^16 is 1 modulo 255. Modulo 127 it is 4, whose inverse is 32, and 255 is 1. */
    uint16_t low = (of_255 + 255u - ticks % 255) % 255;
    uint16_t high = (32 * (of_127 + 127u - ticks % 127) + 2 * 127 - low) % 127;
    uint64_t about = ((uint64_t)(low + 255 * high) << 16 | ticks) << 10;
    return about + (uint64_t)(int16_t)(cycles - (uint16_t)about);
}

static uint64_t since_resumed(uint64_t now) {
    uint64_t before = cycles_clock.before_resumed;
    return now - before - (uint16_t)(cycles_clock.resumed - (uint16_t)before);
}

/* Code that is declared variable-time makes all that it calls look secret. */
static bool is_paused(void) {
    crypto_declassify(&cycles_clock, sizeof cycles_clock);
    return cycles_clock.is_paused;
}

bool cycles_pause(uint16_t reading) {
    if (is_paused()) {
        return false;
    }
    uint64_t now = read_timers();
    cycles_clock.counted += since_resumed(now - (uint16_t)((uint16_t)now - reading));
    return cycles_clock.is_paused = true;
}

void cycles_resume(void) {
    cycles_clock.is_paused = false;
    cycles_clock.before_resumed = read_timers();
}

uint64_t hal_get_time(void) {
    uint64_t running = is_paused() ? 0 : since_resumed(read_timers());
    return cycles_clock.counted + running;
}
