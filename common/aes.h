/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* AES in constant time (bitsliced, two blocks at once), with pqm4's names. CTR gives the key
 * stream for a 12-byte nonce and a big-endian 32-bit counter that starts at zero. */
#ifndef AES_H
#define AES_H

#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AES128_KEYBYTES 16
#define AES192_KEYBYTES 24
#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12
#define AES_BLOCKBYTES 16

/* aes-publicinputs.h declares the same functions, with a suffix. */
#define AES_FUNCTIONS(name, suffix, schedule_words)                                      \
    typedef struct {                                                                     \
        uint32_t sk_exp[schedule_words];                                                 \
    } name##ctx##suffix;                                                                 \
    void name##_ecb_keyexp##suffix(name##ctx##suffix *ctx, const unsigned char *key);    \
    void name##_ctr_keyexp##suffix(name##ctx##suffix *ctx, const unsigned char *key);    \
    void name##_ecb##suffix(unsigned char *out, const unsigned char *in, size_t nblocks, \
                            const name##ctx##suffix *ctx);                               \
    void name##_ctr##suffix(unsigned char *out, size_t outlen, const unsigned char *iv,  \
                            const name##ctx##suffix *ctx);                               \
    void name##_ctx_release##suffix(name##ctx##suffix *ctx);

AES_FUNCTIONS(aes128, , 8 * 11)
AES_FUNCTIONS(aes192, , 8 * 13)
AES_FUNCTIONS(aes256, , 8 * 15)

#ifdef __cplusplus
}
#endif

#endif
