/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The discrete Gaussian on the AVR, a polynomial at a time. It draws as rlwe_sampler.h's does. A
 * folder links rlwe_knuth_yao_avr.c or the constant-time rlwe_stages_avr.c. */
#ifndef RLWE_SAMPLER_AVR_H
#define RLWE_SAMPLER_AVR_H

#include "rlwe_ring_avr.h"

/* Up to three polynomials may follow a start. The state is static, and secret until the end, so a
 * start returns 0 while another call has it. The end returns non-zero if randombytes did. */
uint8_t rlwe_start_sampling(rlwe_poly *scratch);
void rlwe_sample(rlwe_poly *x);
int rlwe_end_sampling(void);

#endif
