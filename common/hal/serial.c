/* What a folder prints, by hal_send_str or through the C library. */
#include "board.h"

bool serial_quotes_lines;
static bool in_quote;

void serial_put(const char *literal) {
    for (char c; (c = literal_at(literal)); literal++) {
        board_put(c);
    }
}

static void put_quoted(char c) {
    if (serial_quotes_lines && !in_quote) {
        serial_put("| ");
    }
    in_quote = c != '\n';
    board_put(c);
}

void serial_end_quote(void) {
    if (in_quote) {
        put_quoted('\n');
    }
}

void hal_send_str(const char *line) {
    while (*line) {
        put_quoted(*line++);
    }
    put_quoted('\n');
}

void serial_write(const char *bytes, size_t size) {
    while (size--) {
        put_quoted(*bytes++);
    }
}

void serial_fatal(const char *cause) {
    serial_put("\nERROR ");
    serial_put(cause);
    serial_put("\n#\n");
    board_halt();
}
