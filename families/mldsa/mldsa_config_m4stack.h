/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Whether key generation and verification transform each polynomial only once. */
#define MLDSA_KEEPS_VECTORS 0

/* The rows of w that signing makes at once. It divides K, and is at least 2. */
#define MLDSA_BATCH (MLDSA_K / 2)

/* The bytes of stack that each operation wipes. */
#define MLDSA_KEYPAIR_STACK 3200
#define MLDSA_SIGN_STACK (1280 * MLDSA_BATCH + 2048)
#define MLDSA_SIGN_EXPANDED_STACK MLDSA_SIGN_STACK
#define MLDSA_VERIFY_STACK 2656
