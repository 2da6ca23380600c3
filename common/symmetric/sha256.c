/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SHA-224 and SHA-256. */
#include "sha256_constants.h"

typedef uint32_t word;
enum { ROUNDS = 64 };

#if defined(PKM4_SYMMETRIC_M4) || defined(PKM4_SYMMETRIC_AVR)
#define HAS_ASSEMBLY
#endif
#define compress sha256_compress
#define swap_bytes __builtin_bswap32
#define ROR(x, by) ((x) >> (by) | (x) << (32 - (by)))
#define SIGMA0(x) (ROR(x, 2) ^ ROR(x, 13) ^ ROR(x, 22))
#define SIGMA1(x) (ROR(x, 6) ^ ROR(x, 11) ^ ROR(x, 25))
#define sigma0(x) (ROR(x, 7) ^ ROR(x, 18) ^ (x) >> 3)
#define sigma1(x) (ROR(x, 17) ^ ROR(x, 19) ^ (x) >> 10)

#include "sha2_template.h"

SHA2(224)
SHA2(256)
