/* Instructions that can fault, or that change more than registers. */
#include "../board.h"

enum { SYSM_MSP = 8, SYSM_PSP, SYSM_PRIMASK = 16, SYSM_BASEPRI, SYSM_BASEPRI_MAX, SYSM_FAULTMASK };
enum { SYSM_CONTROL = 20 };

uint32_t get_xpsr(const struct core *c) {
    uint32_t it = c->itstate;
    return get_apsr(c) | (it & 3) << 25 | c->thumb << 24 | it >> 2 << 10 | c->ipsr;
}

void set_xpsr(struct core *c, uint32_t xpsr) {
    set_nzcv(c, xpsr);
    c->q = xpsr >> 27 & 1;
    c->ge = xpsr >> 16 & 15;
    c->thumb = xpsr >> 24 & 1;
    c->itstate = xpsr >> 10 & 3 || xpsr >> 25 & 3 ? (xpsr >> 8 & 0xFC) | (xpsr >> 25 & 3) : 0;
}

static bool is_privileged(const struct core *c) {
    return c->ipsr || !(c->control & CONTROL_NPRIV);
}

static uint32_t *stack_pointer(struct core *c, unsigned sysm) {
    return (sysm == SYSM_PSP) == !!(c->control & CONTROL_SPSEL) ? &c->r[SP] : &c->other_sp;
}

static uint32_t read_special(struct core *c, unsigned sysm) {
    if (sysm < 8) {
        return (sysm & 4 ? 0 : get_apsr(c)) | (sysm & 1 ? c->ipsr : 0);
    }
    switch (is_privileged(c) || sysm == SYSM_CONTROL ? sysm : 0) {
    case SYSM_MSP:
    case SYSM_PSP: return *stack_pointer(c, sysm);
    case SYSM_PRIMASK: return c->primask;
    case SYSM_BASEPRI:
    case SYSM_BASEPRI_MAX: return c->basepri;
    case SYSM_FAULTMASK: return c->faultmask;
    case SYSM_CONTROL: return c->control;
    default: return 0;
    }
}

static void write_special(struct core *c, unsigned sysm, unsigned mask, uint32_t value) {
    if (sysm < 4 && mask & 2) {
        set_nzcv(c, value);
        c->q = value >> 27 & 1;
    }
    if (sysm < 4 && mask & 1) {
        c->ge = value >> 16 & 15;
    }
    uint32_t priority = value & 0xF0; /* four bits of priority are implemented */
    switch (is_privileged(c) ? sysm : 0) {
    case SYSM_MSP:
    case SYSM_PSP: *stack_pointer(c, sysm) = value & ~3u; break;
    case SYSM_PRIMASK: c->primask = value & 1; break;
    case SYSM_BASEPRI: c->basepri = priority; break;
    case SYSM_BASEPRI_MAX:
        c->basepri = priority && (!c->basepri || priority < c->basepri) ? priority : c->basepri;
        break;
    case SYSM_FAULTMASK: c->faultmask = value & 1; break;
    case SYSM_CONTROL:
        value &= c->ipsr ? CONTROL_NPRIV | CONTROL_FPCA : 7;
        if ((value ^ c->control) & CONTROL_SPSEL) {
            swap_stacks(c);
        }
        c->control = value;
        break;
    default: break;
    }
}

static bool exclusive_access(struct board *b, struct insn *i) {
    struct core *c = &b->core;
    uint32_t value;
    i->address = c->r[i->n] + i->imm;
    if (i->address % i->bytes) {
        return raise_fault_at(b, FAULT_UNALIGNED, i->address);
    }
    if (i->op == OP_LDREX) {
        c->exclusive = bus_load(b, i, i->address, i->bytes, &value);
        c->r[i->d] = c->exclusive ? value : c->r[i->d];
        return c->exclusive;
    }
    if (!c->exclusive) { /* it is timed by its bank, though it never reaches the bus */
        note_variation(b, i, bank_of(i->address));
    } else if (!bus_store(b, i, i->address, i->bytes, c->r[i->d])) {
        return false;
    }
    c->r[i->a] = !c->exclusive;
    c->exclusive = false;
    return true;
}

bool execute_system(struct board *b, struct insn *i) {
    struct core *c = &b->core;
    uint32_t *r = c->r, value;
    switch (i->op) {
    case OP_SDIV:
    case OP_UDIV:
        if (r[i->m] == 0 && b->exceptions.ccr & CCR_DIV_0_TRP) {
            return raise_fault(b, FAULT_DIVIDE);
        }
        i->latency = division_cycles(r[i->n], r[i->m], i->op == OP_SDIV);
        note_variation(b, i, i->latency);
        execute_arithmetic(c, i);
        return true;
    case OP_ADD_PC: r[PC] = i->imm + r[i->m]; return true;
    case OP_TABLE_BRANCH:
        i->address = r[i->n] + (r[i->m] << i->rotate) + i->imm;
        if (!bus_load(b, i, i->address, i->bytes, &value)) {
            return false;
        }
        r[PC] = i->pc + 4 + 2 * value;
        return true;
    case OP_LDREX:
    case OP_STREX: return exclusive_access(b, i);
    case OP_CLREX: c->exclusive = false; return true;
    case OP_MRS: r[i->d] = read_special(c, i->imm); return true;
    case OP_MSR: write_special(c, i->imm, i->variant, r[i->n]); break;
    case OP_CPS:
        write_special(c, i->variant & 2 ? SYSM_PRIMASK : 0, 0, i->variant >> 2);
        write_special(c, i->variant & 1 ? SYSM_FAULTMASK : 0, 0, i->variant >> 2);
        break;
    case OP_SVC: raise_svc(b); break;
    case OP_WAIT: c->asleep = true; break;
    case OP_BKPT: return raise_fault(b, FAULT_BREAKPOINT);
    case OP_NO_COPROCESSOR: return raise_fault(b, FAULT_COPROCESSOR);
    case OP_FETCH_FAULT: {
        bool execute_never = i->pc >> 29 == 2 || i->pc >> 29 > 4;
        return raise_fault_at(b, execute_never ? FAULT_EXECUTE_NEVER : FAULT_FETCH, i->pc);
    }
    default: return raise_fault_at(b, FAULT_UNDEFINED, i->pc);
    }
    b->attention = true;
    return true;
}
