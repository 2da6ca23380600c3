/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The bytes of stack that each operation wipes. They leave little room, as stack is the point. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define MLKEM_KEYPAIR_STACK (512 * MLKEM_K + 1176)
#else
#define MLKEM_KEYPAIR_STACK (512 * MLKEM_K + 1536)
#endif
#define MLKEM_ENCAPSULATE_STACK (MLKEM_KEYPAIR_STACK + 64)
#define MLKEM_DECAPSULATE_STACK (MLKEM_KEYPAIR_STACK + 112)
#define MLKEM_EXPANDED_STACK MLKEM_DECAPSULATE_STACK
