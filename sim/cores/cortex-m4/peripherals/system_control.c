/* The NVIC and the system control block, as views of the core's exception state. */
#include "../board.h"

/* A word of one bit per interrupt; writing a one gives that flag the value `written`. */
static bool flag_word(struct access *a, bool *flags, bool written) {
    uint32_t first = FIRST_IRQ + a->offset % 0x80 * 8, word = 0;
    for (unsigned k = 0; k < 32 && first + k < EXCEPTIONS; k++) {
        flags[first + k] = a->write && a->value >> k & 1 ? written : flags[first + k];
        word |= (uint32_t)flags[first + k] << k;
    }
    return constant_register(a, word);
}

static bool priority_word(struct access *a, struct exceptions *x, unsigned first) {
    uint32_t word = 0;
    unsigned count = first >= EXCEPTIONS ? 0 : EXCEPTIONS - first < 4 ? EXCEPTIONS - first : 4;
    if (count) {
        memcpy(&word, x->priority + first, count);
        plain_register(a, &word, 0xF0F0F0F0);
        memcpy(x->priority + first, &word, count);
    }
    return constant_register(a, word);
}

bool nvic_device(struct board *b, struct access *a) {
    struct exceptions *x = &b->exceptions;
    switch (a->offset / 0x80) {
    case 0: return flag_word(a, x->enabled, true);
    case 1: return flag_word(a, x->enabled, false);
    case 2: return flag_word(a, x->pending, true);
    case 3: return flag_word(a, x->pending, false);
    case 4: a->write = false; return flag_word(a, x->active, true);
    case 5: return false;
    default: return priority_word(a, x, FIRST_IRQ + a->offset - 0x300);
    }
}

static bool interrupt_control(struct board *b, struct access *a) {
    bool *pending = b->exceptions.pending;
    uint32_t set = a->write ? a->value : 0;
    pending[NMI] |= set >> 31;
    pending[PENDSV] = (pending[PENDSV] || set >> 28 & 1) && !(set >> 27 & 1);
    pending[SYSTICK] = (pending[SYSTICK] || set >> 26 & 1) && !(set >> 25 & 1);
    return constant_register(a, (uint32_t)pending[NMI] << 31 | pending[PENDSV] << 28 |
                                    pending[SYSTICK] << 26 | pending_exception(b) << 12 |
                                    b->core.ipsr);
}

static bool reset_control(struct board *b, struct access *a) {
    if (a->write && a->value >> 16 == 0x05FA) {
        b->exceptions.prigroup = a->value >> 8 & 7;
        if (a->value & 4) {
            stop(b, SIM_RESET, "the firmware asked for a reset");
        }
    }
    return constant_register(a, 0xFA050000 | b->exceptions.prigroup << 8);
}

static bool handler_control(struct exceptions *x, struct access *a) {
    bool *enabled = x->enabled + MEM_MANAGE;
    uint32_t word = (uint32_t)(enabled[0] | enabled[1] << 1 | enabled[2] << 2) << 16;
    plain_register(a, &word, 7 << 16);
    for (unsigned k = 0; k < 3; k++) {
        enabled[k] = word >> (16 + k) & 1;
    }
    return true;
}

static bool cleared_by_ones(struct access *a, uint32_t *word) {
    *word &= a->write ? ~a->value : UINT32_MAX;
    return constant_register(a, *word);
}

bool scb_device(struct board *b, struct access *a) {
    struct exceptions *x = &b->exceptions;
    switch (a->offset) {
    case 0x00: return constant_register(a, 0x410FC241); /* CPUID: Cortex-M4 r0p1 */
    case 0x04: return interrupt_control(b, a);
    case 0x08: return plain_register(a, &x->vtor, 0x3FFFFE00);
    case 0x0C: return reset_control(b, a);
    case 0x10: return plain_register(a, &b->peripherals.scr, 0x16);
    case 0x14: return plain_register(a, &x->ccr, 0x11B);
    case 0x18:
    case 0x1C:
    case 0x20: return priority_word(a, x, MEM_MANAGE + a->offset - 0x18);
    case 0x24: return handler_control(x, a);
    case 0x28: return cleared_by_ones(a, &x->cfsr);
    case 0x2C: return cleared_by_ones(a, &x->hfsr);
    case 0x34:
    case 0x38: return plain_register(a, &x->bfar, UINT32_MAX);
    case 0x88: return plain_register(a, &x->cpacr, 0xF << 20);
    case 0xF0: return constant_register(a, 0); /* DHCSR: no debugger */
    case 0xFC:
        update_cycle_counter(b);
        return plain_register(a, &b->peripherals.dwt.demcr, 0x010F07F1);
    case 0x200: /* STIR */
        if (a->write && a->value < EXCEPTIONS - FIRST_IRQ) {
            x->pending[FIRST_IRQ + a->value] = true;
        }
        return constant_register(a, 0);
    case 0x234: return plain_register(a, &x->fpccr, 0xC000017B);
    case 0x238: return plain_register(a, &x->fpcar, ~7u);
    case 0x23C: return plain_register(a, &x->fpdscr, 0x07C00000);
    default: return false;
    }
}
