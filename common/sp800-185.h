/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* cSHAKE (SP 800-185), on SHAKE's incremental contexts. */
#ifndef SP800_185_H
#define SP800_185_H

#include "fips202.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SP800_185_CSHAKE(bits)                                                                    \
    void cshake##bits(uint8_t *output, size_t outlen, const uint8_t *name, size_t namelen,        \
                      const uint8_t *cstm, size_t cstmlen, const uint8_t *input, size_t inlen);   \
    void cshake##bits##_inc_init(shake##bits##incctx *state, const uint8_t *name, size_t namelen, \
                                 const uint8_t *cstm, size_t cstmlen);                            \
    void cshake##bits##_inc_absorb(shake##bits##incctx *state, const uint8_t *input,              \
                                   size_t inlen);                                                 \
    void cshake##bits##_inc_finalize(shake##bits##incctx *state);                                 \
    void cshake##bits##_inc_squeeze(uint8_t *output, size_t outlen, shake##bits##incctx *state);  \
    void cshake##bits##_inc_ctx_clone(shake##bits##incctx *dest, const shake##bits##incctx *src); \
    void cshake##bits##_inc_ctx_release(shake##bits##incctx *state);

SP800_185_CSHAKE(128)
SP800_185_CSHAKE(256)

#ifdef __cplusplus
}
#endif

#endif
