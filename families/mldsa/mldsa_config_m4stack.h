/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Whether key generation and verification transform each polynomial only once. */
#define MLDSA_KEEPS_VECTORS 0

/* The bytes of stack that each operation wipes. */
#define MLDSA_KEYPAIR_STACK 3200
#define MLDSA_SIGN_STACK 4608
