/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Whether key generation and verification transform each polynomial only once. */
#define MLDSA_KEEPS_VECTORS 1

/* The transforms that signing keeps, each of two polynomials of s2 or s1. */
#define MLDSA_KEPT_PAIRS (MLDSA_K == 4 ? 3 : 4)

/* The bytes of stack that each operation wipes. */
#define MLDSA_KEYPAIR_STACK (1024 * MLDSA_L + 3200)
#define MLDSA_SIGN_EXPANDED_STACK \
    (1024 * (MLDSA_K + MLDSA_L - 1) + MLDSA_K * MLDSA_W1_BYTES + MLDSA_L * MLDSA_Z_BYTES + 1344)
#define MLDSA_SIGN_STACK \
    (1024UL * (MLDSA_K * MLDSA_L + MLDSA_KEPT_PAIRS) + MLDSA_SIGN_EXPANDED_STACK)
#define MLDSA_VERIFY_STACK (1024 * MLDSA_L + MLDSA_W1_BYTES + 2688)
