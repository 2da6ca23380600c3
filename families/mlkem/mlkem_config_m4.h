/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The bytes of stack that each operation wipes. */
#define MLKEM_KEYPAIR_STACK (1056 * MLKEM_K + 1408)
#define MLKEM_ENCAPSULATE_STACK MLKEM_KEYPAIR_STACK
#define MLKEM_DECAPSULATE_STACK MLKEM_KEYPAIR_STACK
#define MLKEM_EXPANDED_STACK (512 * MLKEM_K + 1536)
