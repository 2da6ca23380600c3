/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* RSAEP and RSADP of RFC 8017, for the paddings. They leave wiping to their callers. Each returns 1
 * if it refuses, and its output is then all zero. `out` may be any input, and is written once.
 * On the AVR they also refuse while another call has the workspace. */
#ifndef RSA_PRIMITIVES_H
#define RSA_PRIMITIVES_H

#include "rsa_numbers.h"

/* Refuses a block that is not below n, and an n that is even or short. */
uint32_t RSA(apply_public)(uint8_t *out, const uint8_t *in, const uint8_t *pk);

/* In place. Refuses a block that is not below n, in the same time. It also gives n, unless pk is
 * NULL. A result that is wrong modulo one prime gives the other away, so the caller must check it
 * before any of it is released. */
uint32_t RSA(apply_private)(uint8_t block[BYTES], uint8_t *pk, const uint8_t *sk);

/* The same, but it also refuses if the public operation does not undo it. */
uint32_t RSA(apply_checked)(uint8_t *out, const uint8_t *in, const uint8_t *sk);

/* Clears the bytes if `bit` is 1, and keeps them if it is 0. */
void RSA(clear_if)(uint8_t *bytes, size_t size, uint32_t bit);

#endif
