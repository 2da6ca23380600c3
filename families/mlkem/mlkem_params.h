/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* FIPS 203, tables 2 and 3. */
#ifndef MLKEM_PARAMS_H
#define MLKEM_PARAMS_H

#include "mlkem_set.h"

#define MLKEM_N 256
#define MLKEM_Q 3329
#define MLKEM_ETA2 2

#define MLKEM_POLY_BYTES 384
#define MLKEM_VECTOR_BYTES (MLKEM_K * MLKEM_POLY_BYTES)
#define MLKEM_U_BYTES (32 * MLKEM_DU) /* of one polynomial */
#define MLKEM_V_BYTES (32 * MLKEM_DV)

#define MLKEM_SEED_BYTES 64
#define MLKEM_MESSAGE_BYTES 32
#define MLKEM_SHARED_SECRET_BYTES 32
#define MLKEM_PUBLIC_KEY_BYTES (MLKEM_VECTOR_BYTES + 32)
#define MLKEM_SECRET_KEY_BYTES (MLKEM_VECTOR_BYTES + MLKEM_PUBLIC_KEY_BYTES + 64)
#define MLKEM_CIPHERTEXT_BYTES (MLKEM_K * MLKEM_U_BYTES + MLKEM_V_BYTES)

/* A row of an expanded key has K polynomials of little-endian halfwords below q. Zeros follow each,
 * which gives it the size that the Cortex-M4's products expect. */
#define MLKEM_ENTRY_BYTES (2 * MLKEM_N + 32)
#define MLKEM_ROW_BYTES (MLKEM_K * MLKEM_ENTRY_BYTES)

#endif
