/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SHA-3 and SHAKE (FIPS 202), with pqm4's names and layouts. Nothing is on the heap, so the
 * release functions do nothing. */
#ifndef FIPS202_H
#define FIPS202_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

/* Word 25 of an incremental context counts the bytes absorbed into the current block, and after
 * finalising those of it that are still unread. */
#define FIPS202_INCREMENTAL(name, context)                                      \
    typedef struct {                                                            \
        uint64_t ctx[26];                                                       \
    } context;                                                                  \
    void name##_inc_init(context *state);                                       \
    void name##_inc_absorb(context *state, const uint8_t *input, size_t inlen); \
    void name##_inc_ctx_clone(context *dest, const context *src);               \
    void name##_inc_ctx_release(context *state);

/* The _absorb functions start afresh, take the whole input and pad it. */
#define FIPS202_SHAKE(name)                                                                    \
    FIPS202_INCREMENTAL(name, name##incctx)                                                    \
    typedef struct {                                                                           \
        uint64_t ctx[25];                                                                      \
    } name##ctx;                                                                               \
    void name(uint8_t *output, size_t outlen, const uint8_t *input, size_t inlen);             \
    void name##_absorb(name##ctx *state, const uint8_t *input, size_t inlen);                  \
    void name##_squeezeblocks(uint8_t *output, size_t nblocks, name##ctx *state);              \
    void name##_ctx_clone(name##ctx *dest, const name##ctx *src);                              \
    void name##_ctx_release(name##ctx *state);                                                 \
    void name##_inc_finalize(name##incctx *state);                                             \
    void name##_inc_squeeze(uint8_t *output, size_t outlen, name##incctx *state);              \
    void c##name##_simple(uint8_t *output, size_t outlen, uint16_t cstm, const uint8_t *input, \
                          size_t inlen);                                                       \
    void c##name##_simple_absorb(name##ctx *state, uint16_t cstm, const uint8_t *input,        \
                                 size_t inlen);                                                \
    void c##name##_simple_squeezeblocks(uint8_t *output, size_t nblocks, name##ctx *state);

#define FIPS202_SHA3(name)                                          \
    FIPS202_INCREMENTAL(name, name##incctx)                         \
    void name(uint8_t *output, const uint8_t *input, size_t inlen); \
    void name##_inc_finalize(uint8_t *output, name##incctx *state);

FIPS202_SHAKE(shake128)
FIPS202_SHAKE(shake256)
FIPS202_SHA3(sha3_256)
FIPS202_SHA3(sha3_384)
FIPS202_SHA3(sha3_512)

#ifdef __cplusplus
}
#endif

#endif
