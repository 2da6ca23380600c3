/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* EdDSA (RFC 8032), for each scheme's public functions to call. ec_eddsa_hash.h has its hash.
 *
 * Each function that gives an int gives 0 or -1, and those that handle a secret wipe the stack. */
#ifndef EC_EDDSA_H
#define EC_EDDSA_H

#include "ec_eddsa_group.h"
#include "ec_eddsa_hash.h"

/* An expanded key is the hash of the seed, the public key, and a tag of both. */
enum { EXPANDED_KEY_BYTES = 3 * POINT_BYTES + 4 };

/* What is signed. The domain and the context come before all else that is hashed. */
typedef struct {
    const uint8_t *message, *context;
    size_t message_size, context_size;
    uint8_t domain[EDDSA_DOMAIN_BYTES];
} statement;

/* Gives a key pair, or the expanded key if public_key is NULL. */
void EDDSA(derive_keys)(uint8_t *public_key, uint8_t *key, const uint8_t *seed);

/* A key that is not expanded is the seed followed by the public key. A refusal writes zeros. */
int EDDSA(sign_statement)(uint8_t *signature, const statement *text, const uint8_t *key,
                          bool is_expanded);

/* More of the message may be absorbed between these two. */
void EDDSA(start_check)(eddsa_hash *state, const statement *text, const uint8_t *signature,
                        const uint8_t *public_key);
int EDDSA(finish_check)(eddsa_hash *state, const uint8_t *signature, const uint8_t *public_key);

int EDDSA(verify_statement)(const uint8_t *signature, const statement *text,
                            const uint8_t *public_key);

#endif
