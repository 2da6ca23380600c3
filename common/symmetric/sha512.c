/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SHA-384 and SHA-512. */
#include "sha512_constants.h"

typedef uint64_t word;
enum { ROUNDS = 80 };

#ifdef PKM4_SYMMETRIC_M4
#define HAS_ASSEMBLY
#endif
#define compress sha512_compress
#define swap_bytes __builtin_bswap64
#define ROR(x, by) ((x) >> (by) | (x) << (64 - (by)))
#define SIGMA0(x) (ROR(x, 28) ^ ROR(x, 34) ^ ROR(x, 39))
#define SIGMA1(x) (ROR(x, 14) ^ ROR(x, 18) ^ ROR(x, 41))
#define sigma0(x) (ROR(x, 1) ^ ROR(x, 8) ^ (x) >> 7)
#define sigma1(x) (ROR(x, 19) ^ ROR(x, 61) ^ (x) >> 6)

#include "sha2_template.h"

SHA2(384)
SHA2(512)
