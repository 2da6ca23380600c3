/* Bytes on their way to the host, at the line's real speed. */
#include "../board.h"

enum { FRAME_BITS = 10 };

void serial_send(struct board *b, uint8_t byte, uint64_t cycles_a_bit) {
    struct serial_line *line = &b->serial;
    if (b->cycles < line->empty_at) { /* overwrites the byte that was waiting */
        line->sent[line->count - (line->count > 0)] = byte;
    } else if (line->count < SERIAL_BUFFER) {
        line->empty_at = b->cycles > line->complete_at ? b->cycles : line->complete_at;
        line->complete_at = line->empty_at + FRAME_BITS * cycles_a_bit;
        line->sent[line->count++] = byte;
    }
}

/* Firmware that finds the transmitter busy polls until it is not. This skips those polls and counts
 * their time, but never past an interrupt. */
void serial_skip_polls(struct board *b) {
    uint64_t until = b->serial.empty_at < b->deadline ? b->serial.empty_at : b->deadline;
    if (until > b->cycles) {
        spend_cycles(b, until - b->cycles);
        b->attention = true;
    }
}

bool serial_is_full(const struct board *b) {
    return b->serial.count > SERIAL_BUFFER - 64;
}

size_t sim_take_serial(struct board *b, uint8_t *out, size_t room) {
    struct serial_line *line = &b->serial;
    size_t count = line->count < room ? line->count : room;
    memcpy(out, line->sent, count);
    line->count -= (uint32_t)count;
    memmove(line->sent, line->sent + count, line->count);
    return count;
}
