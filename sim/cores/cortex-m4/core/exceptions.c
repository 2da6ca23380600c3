/* Reset, faults, and the entry to and return from exceptions (ARMv7-M, section B1.5). */
#include "../board.h"

enum { BASIC_FRAME = 8, FPU_FRAME = 26, THREAD_PRIORITY = 256 }; /* frames in words */
enum { RETURN_TO_PSP = 4, RETURN_TO_THREAD = 8, RETURN_WITHOUT_FPU = 16 };
enum { ENTRY_CYCLES = 12, RETURN_CYCLES = 10, FPU_CONTEXT_CYCLES = 17 };
#define STACKED_CORE (15 | BIT(12) | BIT(LR) | BIT(PC))
#define STACKED_FPU (UINT64_C(0xFFFF) << S0)
#define FPCCR_ASPEN (1u << 31)
#define FPCCR_LSPEN (1u << 30)
#define HFSR_FORCED (1u << 30)
#define CFSR_BFARVALID (1u << 15)

static const char *const fault_names[] = {
    [FAULT_EXECUTE_NEVER] = "jump to an address that cannot hold code",
    [FAULT_FETCH] = "bus error on an instruction fetch",
    [FAULT_BUS] = "bus error on a data access",
    [FAULT_UNSTACKING] = "bus error while returning from an exception",
    [FAULT_STACKING] = "bus error while entering an exception",
    [FAULT_UNDEFINED] = "undefined instruction",
    [FAULT_ARM_STATE] = "jump to an even address, which is not Thumb code",
    [FAULT_RETURN] = "invalid return from an exception",
    [FAULT_COPROCESSOR] = "the FPU (or another coprocessor) is not enabled",
    [FAULT_UNALIGNED] = "unaligned access",
    [FAULT_DIVIDE] = "division by zero",
    [FAULT_BREAKPOINT] = "breakpoint with no debugger",
};

void reset_core(struct board *b) {
    uint32_t entry = get_bytes(b->memory.flash + 4, 4);
    b->core = (struct core){.z = 1, .thumb = entry & 1};
    b->core.r[SP] = get_bytes(b->memory.flash, 4) & ~3u;
    b->core.r[LR] = UINT32_MAX;
    b->core.r[PC] = entry & ~1u;
    b->exceptions = (struct exceptions){.ccr = 0x200, .fpccr = FPCCR_ASPEN | FPCCR_LSPEN};
    for (unsigned e = NMI; e < FIRST_IRQ; e++) {
        b->exceptions.enabled[e] = e < MEM_MANAGE || e > USAGE_FAULT;
    }
    b->observers.calls.depth = 0;
    refill_pipeline(b, b->core.r[PC]);
}

static int priority(const struct exceptions *x, unsigned e) {
    return e <= HARD_FAULT ? (int)e - 4 : x->priority[e];
}

static int group(const struct exceptions *x, int level) {
    return level < 0 ? level : level & ~((2 << x->prigroup) - 1);
}

static bool preempts(const struct board *b, unsigned e) {
    const struct core *c = &b->core;
    const struct exceptions *x = &b->exceptions;
    int now = c->faultmask ? -1
              : c->primask ? 0
              : c->basepri ? group(x, (int)c->basepri)
                           : THREAD_PRIORITY;
    for (unsigned other = NMI; other < EXCEPTIONS; other++) {
        if (x->active[other] && group(x, priority(x, other)) < now) {
            now = group(x, priority(x, other));
        }
    }
    return group(x, priority(x, e)) < now;
}

/* Makes a synchronous exception pending, or the hard fault that it escalates to. */
static bool pend_now(struct board *b, unsigned e) {
    if (!b->exceptions.enabled[e] || !preempts(b, e)) {
        b->exceptions.hfsr |= HFSR_FORCED;
        e = HARD_FAULT;
    }
    b->exceptions.pending[e] = b->attention = true;
    return preempts(b, e);
}

bool raise_fault(struct board *b, enum fault fault) {
    unsigned e = fault == FAULT_BREAKPOINT  ? HARD_FAULT
                 : fault >= FAULT_UNDEFINED ? USAGE_FAULT
                 : fault >= FAULT_FETCH     ? BUS_FAULT
                                            : MEM_MANAGE;
    b->exceptions.cfsr |= (uint32_t)BIT(fault);
    stop(b, pend_now(b, e) ? SIM_FAULT : SIM_LOCKUP, fault_names[fault]);
    return false;
}

bool raise_fault_at(struct board *b, enum fault fault, uint32_t address) {
    if (fault == FAULT_BUS) {
        b->exceptions.bfar = address;
        b->exceptions.cfsr |= CFSR_BFARVALID;
    }
    raise_fault(b, fault);
    b->event.address = address;
    b->event.has_address = true;
    return false;
}

void raise_svc(struct board *b) {
    if (!pend_now(b, SVCALL)) {
        stop(b, SIM_LOCKUP, "SVC where no exception can be taken");
    }
}

unsigned pending_exception(const struct board *b) {
    const struct exceptions *x = &b->exceptions;
    unsigned best = 0;
    for (unsigned e = NMI; e < EXCEPTIONS; e++) {
        if (x->pending[e] && x->enabled[e] && (!best || priority(x, e) < priority(x, best))) {
            best = e;
        }
    }
    return best;
}

static uint8_t *ram_at(struct board *b, uint32_t address, unsigned words) {
    return bank_of(address) == BANK_FLASH ? NULL : memory_at(&b->memory, address, 4 * words);
}

static void save_fpu(struct board *b, uint32_t address) {
    uint8_t *frame = ram_at(b, address, 17);
    if (frame) {
        memcpy(frame, &b->core.r[S0], 64);
        memcpy(frame + 64, &b->core.fpscr, 4);
        if (b->observers.tracker) {
            taint_stack(b, address, STACKED_FPU, FLAGS_FPSCR);
        }
    }
    spend_cycles(b, FPU_CONTEXT_CYCLES);
}

bool claim_fpu(struct board *b, struct insn *i) {
    struct core *c = &b->core;
    struct exceptions *x = &b->exceptions;
    unsigned access = x->cpacr >> 20 & 3;
    if (access != 3 && (access != 1 || (!c->ipsr && c->control & CONTROL_NPRIV))) {
        return raise_fault(b, FAULT_COPROCESSOR);
    }
    if (x->fpccr & FPCCR_LSPACT) {
        time_until(b, i, false); /* or the fetches before it would hide in the wait */
        save_fpu(b, x->fpcar);
        x->fpccr &= ~FPCCR_LSPACT;
    }
    if (x->fpccr & FPCCR_ASPEN && !(c->control & CONTROL_FPCA)) {
        c->fpscr = (c->fpscr & ~0x07C00000u) | x->fpdscr;
        c->control |= CONTROL_FPCA;
    }
    return true;
}

void swap_stacks(struct core *c) {
    uint32_t sp = c->r[SP];
    c->r[SP] = c->other_sp;
    c->other_sp = sp;
    c->control ^= CONTROL_SPSEL;
}

static void push_frame(struct board *b, bool with_fpu) {
    struct core *c = &b->core;
    uint32_t *r = c->r, padding = r[SP] & 4, words = with_fpu ? FPU_FRAME : BASIC_FRAME;
    uint32_t saved[] = {r[0], r[1], r[2], r[3], r[12], r[LR], r[PC], get_xpsr(c) | padding << 7};
    r[SP] -= padding + 4 * words;
    uint8_t *frame = ram_at(b, r[SP], words);
    if (frame) {
        memcpy(frame, saved, sizeof saved);
        if (b->observers.tracker) {
            taint_stack(b, r[SP], STACKED_CORE, FLAGS_APSR);
        }
    } else { /* the chip goes on into the handler, with nothing saved */
        b->exceptions.cfsr |= 1u << FAULT_STACKING;
        stop_at(b, SIM_FAULT, fault_names[FAULT_STACKING], r[SP]);
    }
    if (with_fpu && b->exceptions.fpccr & FPCCR_LSPEN) {
        b->exceptions.fpcar = r[SP] + sizeof saved;
        b->exceptions.fpccr |= FPCCR_LSPACT;
    } else if (with_fpu) {
        save_fpu(b, r[SP] + sizeof saved);
    }
}

void take_pending_exception(struct board *b) {
    struct core *c = &b->core;
    unsigned e = pending_exception(b);
    if (!e || !preempts(b, e)) {
        return;
    }
    const uint8_t *vector = memory_at(&b->memory, b->exceptions.vtor + 4 * e, 4);
    if (!vector) {
        stop_at(b, SIM_LOCKUP, "the vector table is outside memory", b->exceptions.vtor);
        return;
    }
    bool with_fpu = c->control & CONTROL_FPCA, on_psp = c->control & CONTROL_SPSEL;
    push_frame(b, with_fpu);
    enter_call(&b->observers, c->r[PC]);
    if (!c->ipsr) {
        suspend_task(&b->observers, c->r[SP]);
    }
    c->r[LR] = 0xFFFFFFE1 | on_psp * RETURN_TO_PSP | !c->ipsr * RETURN_TO_THREAD |
               !with_fpu * RETURN_WITHOUT_FPU;
    if (on_psp) {
        swap_stacks(c);
    }
    c->control &= ~CONTROL_FPCA;
    c->ipsr = e;
    c->itstate = 0;
    c->exclusive = false;
    c->thumb = *vector & 1;
    c->r[PC] = get_bytes(vector, 4) & ~1u;
    b->exceptions.pending[e] = false;
    b->exceptions.active[e] = true;
    spend_cycles(b, ENTRY_CYCLES);
    refill_pipeline(b, c->r[PC]);
}

void return_from_exception(struct board *b, uint32_t exc_return) {
    struct core *c = &b->core;
    bool with_fpu = !(exc_return & RETURN_WITHOUT_FPU), on_psp = exc_return & RETURN_TO_PSP;
    uint32_t words = with_fpu ? FPU_FRAME : BASIC_FRAME, saved[BASIC_FRAME], *r = c->r;
    const uint8_t *frame = ram_at(b, on_psp ? c->other_sp : r[SP], words);
    if ((exc_return | 0x1C) != 0xFFFFFFFD || (on_psp && !(exc_return & RETURN_TO_THREAD))) {
        raise_fault_at(b, FAULT_RETURN, exc_return);
        return;
    }
    if (!frame) {
        raise_fault(b, FAULT_UNSTACKING);
        return;
    }
    memcpy(saved, frame, sizeof saved);
    uint32_t xpsr = saved[7], resumed = xpsr & 0x1FF;
    if (resumed >= EXCEPTIONS || !resumed != !!(exc_return & RETURN_TO_THREAD)) {
        raise_fault_at(b, FAULT_RETURN, exc_return);
        return;
    }
    b->exceptions.active[c->ipsr] = false;
    c->faultmask &= c->ipsr == NMI;
    if (on_psp) {
        swap_stacks(c);
    }
    if (with_fpu && !(b->exceptions.fpccr & FPCCR_LSPACT)) {
        memcpy(&r[S0], frame + sizeof saved, 64);
        c->fpscr = get_bytes(frame + sizeof saved + 64, 4);
        spend_cycles(b, FPU_CONTEXT_CYCLES);
        if (b->observers.tracker) {
            taint_unstack(b, r[SP] + sizeof saved, STACKED_FPU, FLAGS_FPSCR);
        }
    }
    if (b->observers.tracker) {
        taint_unstack(b, r[SP], STACKED_CORE, FLAGS_APSR);
    }
    b->exceptions.fpccr &= with_fpu ? ~(uint32_t)FPCCR_LSPACT : UINT32_MAX;
    c->control = (c->control & ~CONTROL_FPCA) | with_fpu * CONTROL_FPCA;
    spend_cycles(b, RETURN_CYCLES - 2); /* the returning branch has paid for a refill */
    memcpy(r, saved, 16);
    r[12] = saved[4], r[LR] = saved[5], r[PC] = saved[6] & ~1u;
    if (!resumed) {
        resume_task(&b->observers, r[SP], r[PC]);
    }
    r[SP] += 4 * words + (xpsr >> 7 & 4);
    set_xpsr(c, xpsr);
    c->ipsr = resumed;
    c->exclusive = false;
    b->attention = true;
    leave_call(&b->observers, r[PC]);
    refill_pipeline(b, r[PC]);
}
