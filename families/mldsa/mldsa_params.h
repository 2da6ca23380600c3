/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What follows from FIPS 204's Table 1, and where each part of a key or a signature lies. */
#ifndef MLDSA_PARAMS_H
#define MLDSA_PARAMS_H

#include "mldsa_set.h"

#define MLDSA_N 256
#define MLDSA_Q INT32_C(8380417)
#define MLDSA_GAMMA1 (INT32_C(1) << MLDSA_GAMMA1_BITS)
#define MLDSA_BETA (MLDSA_TAU * MLDSA_ETA)

/* Of one polynomial. */
#define MLDSA_SMALL_BYTES (32 * MLDSA_ETA_BITS)
#define MLDSA_T0_BYTES (32 * 13)
#define MLDSA_T1_BYTES (32 * 10)
#define MLDSA_Z_BYTES (32 * (MLDSA_GAMMA1_BITS + 1))
#define MLDSA_W1_BYTES (32 * MLDSA_W1_BITS)

/* Both keys begin with rho, and a signature with the commitment's hash. */
#define MLDSA_PK_T1(i) (32 + (i) * MLDSA_T1_BYTES)
#define MLDSA_SK_KEY 32
#define MLDSA_SK_TR 64
#define MLDSA_SK_S1(j) (128 + (j) * MLDSA_SMALL_BYTES)
#define MLDSA_SK_S2(i) MLDSA_SK_S1(MLDSA_L + (i))
#define MLDSA_SK_T0(i) (MLDSA_SK_S2(MLDSA_K) + (i) * MLDSA_T0_BYTES)
#define MLDSA_SIG_Z(j) (MLDSA_HASH_BYTES + (j) * MLDSA_Z_BYTES)
#define MLDSA_SIG_HINTS MLDSA_SIG_Z(MLDSA_L)

#define MLDSA_PUBLIC_KEY_BYTES MLDSA_PK_T1(MLDSA_K)
#define MLDSA_SECRET_KEY_BYTES MLDSA_SK_T0(MLDSA_K)
#define MLDSA_SIGNATURE_BYTES (MLDSA_SIG_HINTS + MLDSA_OMEGA + MLDSA_K)

#endif
