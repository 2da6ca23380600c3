/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SHA-2 (FIPS 180-4), with pqm4's names and layouts: the chaining value and then a count of bytes,
 * all big-endian. _inc_blocks takes whole blocks and _inc_finalize the rest. */
#ifndef SHA2_H
#define SHA2_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHA2_FUNCTIONS(name, context_bytes)                                                    \
    typedef struct {                                                                           \
        uint8_t ctx[context_bytes];                                                            \
    } name##ctx;                                                                               \
    void name(uint8_t *out, const uint8_t *in, size_t inlen);                                  \
    void name##_inc_init(name##ctx *state);                                                    \
    void name##_inc_blocks(name##ctx *state, const uint8_t *in, size_t inblocks);              \
    void name##_inc_finalize(uint8_t *out, name##ctx *state, const uint8_t *in, size_t inlen); \
    void name##_inc_ctx_clone(name##ctx *dest, const name##ctx *src);                          \
    void name##_inc_ctx_release(name##ctx *state);

SHA2_FUNCTIONS(sha224, 40)
SHA2_FUNCTIONS(sha256, 40)
SHA2_FUNCTIONS(sha384, 72)
SHA2_FUNCTIONS(sha512, 72)

#ifdef __cplusplus
}
#endif

#endif
