/* A decoded instruction of the ATmega's core (AVRe+). */
#ifndef SIM_INSN_H
#define SIM_INSN_H

#include "addresses.h"

#include <stdbool.h>

/* Every byte value follows the 32 registers, so an immediate operand is one more register. */
enum { REGISTERS = 32, CONSTANTS = REGISTERS, X = 26, Y = 28, Z = 30 };
enum { FLAG_C, FLAG_Z, FLAG_N, FLAG_V, FLAG_S, FLAG_H, FLAG_T, FLAG_I };
enum { PC_BYTES = FLASH_SIZE > 128 << 10 ? 3 : 2 }; /* that a call pushes */

/* clang-format off */
#define OPS(OP)                                                                              \
    OP(UNDECODED) OP(BREAKPOINT) OP(UNDEFINED) OP(SLEEP) OP(NOP) OP(MARK)                    \
    OP(ADD) OP(ADC) OP(SUB) OP(SBC) OP(CP) OP(CPC) OP(AND) OP(OR) OP(EOR) OP(MOV) OP(MOVW)   \
    OP(COM) OP(NEG) OP(INC) OP(DEC) OP(SWAP) OP(ASR) OP(LSR) OP(ROR) OP(ADIW) OP(SBIW)       \
    OP(MUL) OP(MUL_OTHER) OP(SET_FLAG) OP(BST) OP(BLD) OP(SET_IO_BIT)                        \
    OP(LOAD) OP(STORE) OP(PUSH) OP(POP) OP(LPM)                                              \
    OP(BRANCH) OP(SKIP_IF_EQUAL) OP(SKIP_IF_BIT) OP(SKIP_IF_IO_BIT)                          \
    OP(JUMP) OP(CALL) OP(RETURN)
/* clang-format on */

#define ENUMERATE(name) OP_##name,
enum op { OPS(ENUMERATE) };

enum { /* variants */
       D_IS_SIGNED = 1,
       R_IS_SIGNED = 2,
       DOUBLES = 4, /* of a multiplication */
       DECREMENTS = 1,
       INCREMENTS = 2,
       ABSOLUTE = 4, /* of an access; LPM only increments */
       THROUGH_Z = 1,
       EXTENDED = 8,           /* of a jump; LPM can be extended too */
       ENABLES_INTERRUPTS = 1, /* of a return */
};

struct insn {
    uint8_t op, d;
    uint16_t r;
    uint8_t variant; /* for an operation on one bit, the value that it sets or tests for */
    uint8_t cycles;  /* if it neither branches nor skips */
    uint8_t words;
    uint8_t bit;
    uint32_t k; /* a displacement, a data address, a constant, or the word that it jumps to */
};

struct insn decode(const struct memory *memory, uint32_t word_address);

#endif
