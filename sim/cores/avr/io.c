/* The data space: RAM, the core's own registers, Timers 0 to 3 as counters, the transmitter of
 * USART0, and the ports as outputs. Both chips have them at the same addresses. No interrupt is
 * modelled, so the registers that enable one are not. */
#include "board.h"

enum {
    FIRST_PORT = 0x20, /* PINA, DDRA, PORTA, PINB and so on */
    END_OF_PORTS = 0x2C,
    GPIOR0 = 0x3E,
    GTCCR = 0x43,
    GPIOR1 = 0x4A,
    GPIOR2,
    SMCR = 0x53,
    MCUSR,
    UCSR0A = 0xC0,
    UCSR0B,
    UCSR0C,
    UBRR0L = 0xC4,
    UBRR0H,
    UDR0,
};
enum { U2X = 1 << 1, UDRE = 1 << 5, TXC = 1 << 6, TXEN = 1 << 3, USART_INTERRUPTS = 7 << 5 };
enum { FRAME_BITS = 10, CLEAR_ON_MATCH = 2 };

/* Control register B follows A. An 8-bit timer's compare register follows its count. */
static const struct timer_layout {
    uint8_t control, count;
    bool is_wide;
    uint8_t reset_bit;    /* of its prescaler, in GTCCR */
    uint16_t divisors[8]; /* by the clock select bits; zero stops it */
} layouts[4] = {
    {0x44, 0x46, false, 0, {0, 1, 8, 64, 256, 1024}},
    {0x80, 0x84, true, 0, {0, 1, 8, 64, 256, 1024}},
    {0xB0, 0xB2, false, 1, {0, 1, 8, 32, 64, 128, 256, 1024}},
    {0x90, 0x94, true, 0, {0, 1, 8, 64, 256, 1024}},
};

static int timer_at(uint16_t address) {
    for (int k = 0; k < 4; k++) {
        if (address - layouts[k].control == 0 || address - layouts[k].control == 1 ||
            address == layouts[k].count || address == layouts[k].count + 1) {
            return k;
        }
    }
    return -1;
}

static struct timer *counted(struct board *b, int k) {
    const struct timer_layout *layout = &layouts[k];
    const uint8_t *registers = b->io.registers;
    struct timer *t = &b->io.timers[k];
    unsigned divisor = layout->divisors[registers[layout->control + 1] & 7];
    uint32_t period = layout->is_wide ? 1 << 16
                      : registers[layout->control] == CLEAR_ON_MATCH
                          ? registers[layout->count + 1] + 1
                          : 1 << 8;
    if (divisor) {
        uint64_t ticks = (b->cycles - t->prescaled_from) / divisor -
                         (t->counted_until - t->prescaled_from) / divisor;
        t->count = (uint32_t)((t->count + ticks) % period);
    }
    t->counted_until = b->cycles;
    return t;
}

static uint8_t read_timer(struct board *b, int k, uint16_t address) {
    if (address == layouts[k].count) {
        uint32_t count = counted(b, k)->count;
        b->io.latch = layouts[k].is_wide ? (uint8_t)(count >> 8) : b->io.latch;
        return (uint8_t)count;
    }
    return layouts[k].is_wide && address == layouts[k].count + 1 ? b->io.latch
                                                                 : b->io.registers[address];
}

static void write_timer(struct board *b, int k, uint16_t address, uint8_t value) {
    const struct timer_layout *layout = &layouts[k];
    struct timer *t = counted(b, k);
    bool is_other_mode =
        address == layout->control
            ? value && (layout->is_wide || value != CLEAR_ON_MATCH)
            : address == layout->control + 1 && value && (value > 7 || !layout->divisors[value]);
    if (is_other_mode) {
        stop_at(b, SIM_UNMODELLED, "a timer mode that is not modelled", DATA_BASE + address);
    } else if (address == layout->count) {
        t->count = (layout->is_wide ? b->io.latch << 8 : 0) | value;
    } else if (layout->is_wide && address == layout->count + 1) {
        b->io.latch = value;
    } else {
        b->io.registers[address] = value;
    }
}

static void reset_prescalers(struct board *b, uint8_t bits) {
    for (int k = 0; k < 4; k++) {
        if (bits >> layouts[k].reset_bit & 1) {
            counted(b, k)->prescaled_from = b->cycles;
        }
    }
}

static void transmit(struct board *b, uint8_t byte) {
    struct io *io = &b->io;
    unsigned bit = (io->registers[UCSR0A] & U2X ? 8 : 16) * (pair(io->registers, UBRR0L) + 1u);
    if (!(io->registers[UCSR0B] & TXEN)) {
        stop_at(b, SIM_REFUSED, "a write to a transmitter that is off", DATA_BASE + UDR0);
    } else if (b->cycles >= io->empty_at && io->sent_count < SERIAL_BUFFER) { /* else it is lost */
        io->empty_at = b->cycles > io->complete_at ? b->cycles : io->complete_at;
        io->complete_at = io->empty_at + FRAME_BITS * bit;
        io->sent[io->sent_count++] = byte;
    }
}

/* Firmware that finds the transmitter busy polls until it is not. This skips those polls and counts
 * their time. */
static uint8_t transmitter_status(struct board *b) {
    const struct io *io = &b->io;
    bool is_complete = io->complete_at && b->cycles >= io->complete_at;
    b->cycles = b->cycles > io->empty_at ? b->cycles : io->empty_at;
    return (io->registers[UCSR0A] & U2X) | UDRE | (is_complete ? TXC : 0);
}

size_t sim_take_serial(struct board *b, uint8_t *out, size_t room) {
    struct io *io = &b->io;
    size_t count = io->sent_count < room ? io->sent_count : room;
    memcpy(out, io->sent, count);
    io->sent_count -= (uint32_t)count;
    memmove(io->sent, io->sent + count, io->sent_count);
    return count;
}

uint8_t get_sreg(const struct board *b) {
    return pack_flags(b->flags) | b->io.registers[SREG];
}

void set_sreg(struct board *b, uint8_t value) {
    b->io.registers[SREG] = value & (1 << FLAG_T | 1 << FLAG_I);
    b->flags = (struct flags){value & 1,
                              !(value >> FLAG_Z & 1),
                              (unsigned)value << (7 - FLAG_N),
                              (unsigned)value << (7 - FLAG_V),
                              (unsigned)value << (7 - FLAG_S),
                              value >> (FLAG_H - 4)};
}

/* Whether it only keeps what is written. Stops the run if not. */
static bool is_plain(struct board *b, uint16_t address) {
    switch (address) {
    case FIRST_PORT ... END_OF_PORTS - 1:
        if ((address - FIRST_PORT) % 3 == 0) {
            break; /* the pins' levels are not known */
        }
        /* fall through */
    case GPIOR0:
    case GPIOR1 ... GPIOR2:
    case SMCR ... MCUSR:
    case RAMPZ ... EIND:
    case UCSR0A ... UCSR0C:
    case UBRR0L ... UBRR0H: return true;
    }
    if (address < REGISTERS) {
        stop_at(b, SIM_FAULT, "a null pointer, which reaches the core's registers",
                DATA_BASE + address);
    } else if (address >= RAM_START) {
        stop_at(b, SIM_FAULT, "an access beyond the end of RAM", DATA_BASE + address);
    } else {
        stop_at(b, SIM_UNMODELLED, "a register that is not modelled", DATA_BASE + address);
    }
    return false;
}

uint8_t read_data(struct board *b, uint16_t address) {
    const uint8_t *byte = memory_at(&b->memory, DATA_BASE + address, 1);
    if (byte) {
        return *byte;
    }
    int timer = timer_at(address);
    return address == SREG        ? get_sreg(b)
           : address == SPL       ? (uint8_t)b->sp
           : address == SPH       ? (uint8_t)(b->sp >> 8)
           : address == UCSR0A    ? transmitter_status(b)
           : timer >= 0           ? read_timer(b, timer, address)
           : is_plain(b, address) ? b->io.registers[address]
                                  : 0;
}

#define LEAVE_ALONE ": a folder must leave Timers 0 to 3 alone, since they count its cycles"
static const char *const TIMER_WRITES[] = {
    "a write to the timers' prescaler" LEAVE_ALONE,
    "a write to Timer 0" LEAVE_ALONE,
    "a write to Timer 1" LEAVE_ALONE,
    "a write to Timer 2" LEAVE_ALONE,
    "a write to Timer 3" LEAVE_ALONE,
};

/* Only the harness has its stack guarded, and it starts Timer 1 last. */
static bool counts_for_harness(const struct board *b) {
    return b->stack_limit && b->io.registers[layouts[1].control + 1];
}

void write_data(struct board *b, uint16_t address, uint8_t value) {
    uint8_t *byte = memory_at(&b->memory, DATA_BASE + address, 1);
    if (byte) {
        *byte = value;
    } else if (address == SREG) {
        set_sreg(b, value);
    } else if (address == SPL || address == SPH) {
        b->sp = (uint16_t)(address == SPL ? (b->sp & 0xFF00) | value : (b->sp & 0xFF) | value << 8);
        b->sp_is_half_written = !b->sp_is_half_written;
    } else if (address == UDR0) {
        transmit(b, value);
    } else if (address == UCSR0B && value & USART_INTERRUPTS) {
        stop_at(b, SIM_UNMODELLED, "interrupts are not modelled", DATA_BASE + address);
    } else if ((address == GTCCR || timer_at(address) >= 0) && counts_for_harness(b)) {
        stop_at(b, SIM_REFUSED, TIMER_WRITES[timer_at(address) + 1], DATA_BASE + address);
    } else if (address == GTCCR && value < 4) {
        reset_prescalers(b, value);
    } else if (timer_at(address) >= 0) {
        write_timer(b, timer_at(address), address, value);
    } else if (is_plain(b, address)) {
        b->io.registers[address] = value;
    }
}

void reset_io(struct board *b) {
    memset(&b->io, 0, sizeof b->io);
    set_sreg(b, 0);
    b->lowest_sp = b->sp = RAM_START + RAM_SIZE - 1;
    b->sp_is_half_written = false;
}
