/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The bytes of stack that each operation wipes. */
#define MLKEM_KEYPAIR_STACK (512 * MLKEM_K + 2304)
#define MLKEM_ENCAPSULATE_STACK (512 * MLKEM_K + 2304)
#define MLKEM_DECAPSULATE_STACK (MLKEM_ENCAPSULATE_STACK + MLKEM_CIPHERTEXT_BYTES)
