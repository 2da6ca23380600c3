/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Random probable primes, by FIPS 186-5, A.1.3. Its time depends on them. */
#include "rsa_params.h"

#include "pkm4_words.h"
#include "randombytes.h"
#include "rsa_modular.h"
#include "rsa_stack.h"

#include <string.h>

#define EXPONENT UINT32_C(65537)

enum {
    WITNESSES = RSA_BITS < 2048 ? 7 : 5, /* at least Table B.1's for the size's strength */
    /* A candidate with no factor below the first limit gets a witness drawn, so the key that a seed
     * gives depends on that limit. Beyond the second, a power is cheaper than more division. */
    FIRST_LIMIT = RSA_BITS,
#ifdef __AVR__
    LAST_LIMIT = FIRST_LIMIT,
#else
    LAST_LIMIT = 8 * RSA_BITS,
#endif
};

/* quotient = x / divisor, for a divisor below 2^24. Returns the remainder. */
static uint32_t divide(uint32_t *quotient, const uint32_t *x, unsigned words, uint32_t divisor) {
    uint32_t rest = 0;
    while (words--) {
        uint32_t word = x[words], digits = 0;
        for (unsigned k = 0; k < 4; k++, word <<= 8) {
            rest = rest << 8 | word >> 24;
            digits = digits << 8 | rest / divisor;
            rest %= divisor;
        }
        quotient[words] = digits;
    }
    return rest;
}

static PKM4_OWN_FRAME uint32_t remainder_of(const uint32_t *x, uint32_t divisor) {
    uint32_t quotient[HALF_WORDS];
    return divide(quotient, x, HALF_WORDS, divisor);
}

/* Bit k says whether 2k + 1 is a prime. */
typedef struct {
    uint32_t word[LAST_LIMIT / 64];
} sieve;

static void fill_sieve(sieve *primes) {
    memset(primes, 0xFF, sizeof *primes);
    primes->word[0]--;
    for (uint32_t odd = 3; odd * odd < LAST_LIMIT; odd += 2) {
        for (uint32_t k = odd * odd / 2; k < LAST_LIMIT / 2; k += odd) {
            primes->word[k / 32] &= ~(UINT32_C(1) << k % 32);
        }
    }
}

/* Whether either odd number divides x. This is the reduction of rsa_kernels.h, modulo a b. */
static int either_divides(const uint32_t *x, uint32_t a, uint32_t b) {
#ifdef __AVR__ /* there the wide products would take 3 KB of flash */
    return remainder_of(x, a) == 0 || remainder_of(x, b) == 0;
#else
    uint32_t divisor = a * b, minus_inverse = -RSA(word_inverse)(divisor), low = 0, high = 0;
    uint32_t friendly = (uint32_t)(pkm4_product(divisor, minus_inverse) >> 32) + 1;
#pragma GCC unroll 4
    for (unsigned k = 0; k < HALF_WORDS; k += 4) {
        uint32_t first = x[k], second = x[k + 1], third = x[k + 2], fourth = x[k + 3];
        low = pkm4_multiply_add(low, friendly, first, &high);
        low = pkm4_multiply_add(low, friendly, second, &high);
        low = pkm4_multiply_add(low, friendly, third, &high);
        low = pkm4_multiply_add(low, friendly, fourth, &high);
    }
    uint32_t rest = 0;
    pkm4_multiply_add(low * minus_inverse, divisor, low, &rest);
    return (rest + high) % a == 0 || (rest + high) % b == 0;
#endif
}

/* Tries the primes between two multiples of 64, two at a time. */
static PKM4_OWN_FRAME int has_factor(const uint32_t *x, const sieve *primes, uint32_t first,
                                     uint32_t limit) {
    uint32_t waiting = 0;
    for (uint32_t base = first; base < limit; base += 64) {
        for (uint32_t left = primes->word[base / 64]; left; left &= left - 1) {
            uint32_t prime = base + 2 * (uint32_t)__builtin_ctzl(left) + 1;
            if (waiting && either_divides(x, waiting, prime)) {
                return 1;
            }
            waiting = waiting ? 0 : prime;
        }
    }
    return waiting && either_divides(x, waiting, waiting);
}

static int equals(const uint32_t *a, const uint32_t *b) {
    return memcmp(a, b, HALF_BYTES) == 0;
}

/* Miller and Rabin's test (B.3.1). Returns 1 or 0, or -1 if randombytes fails. */
static PKM4_OWN_FRAME int is_probably_prime(const uint32_t *p, const sieve *primes) {
    static const uint32_t one[HALF_WORDS] = {1};
    MODULUS(m, HALF_WORDS);
    uint32_t minus_one[HALF_WORDS], odd[HALF_WORDS], z[HALF_WORDS + 1], wide[WORDS];
    unsigned twos = 0;
    RSA(set_modulus)(&m, p);
    RSA(subtract)(minus_one, p, one, HALF_WORDS);
    for (memcpy(odd, minus_one, HALF_BYTES); odd[0] % 2 == 0; twos++) {
        divide(odd, odd, HALF_WORDS, 2);
    }
    for (unsigned passed = 0, draws = 0; passed < WITNESSES; draws++) {
        uint8_t *bytes = (uint8_t *)wide;
        if (draws == 128 || randombytes(bytes, HALF_BYTES)) {
            return -1;
        }
        RSA(decode)(z, bytes, HALF_WORDS);
        if (RSA(subtract)(wide, z, minus_one, HALF_WORDS) &&
            RSA(subtract)(wide, one, z, HALF_WORDS)) {
            if (passed == 0 &&
                (has_factor(p, primes, FIRST_LIMIT, LAST_LIMIT) || RSA(fails_to_base_two)(p, &m))) {
                return 0;
            }
            RSA(power)(z, z, HALF_WORDS, odd, &m);
            int is_root = equals(z, one) || equals(z, minus_one);
            for (unsigned k = 1; k < twos && !is_root; k++) {
                memset(wide, 0, sizeof wide);
                RSA(multiply_add)(wide, z, z);
                RSA(reduce)(z, wide, WORDS, 0, &m);
                is_root = equals(z, minus_one);
            }
            if (!is_root) {
                return 0;
            }
            passed++;
        }
    }
    return 1;
}

/* The standard asks that they differ within their top 100 bits; this asks for the top 96. */
static PKM4_OWN_FRAME int are_far_apart(const uint32_t *a, const uint32_t *b) {
    uint32_t gap[HALF_WORDS];
    if (RSA(subtract)(gap, a, b, HALF_WORDS)) {
        RSA(subtract)(gap, b, a, HALF_WORDS);
    }
    return gap[HALF_WORDS - 1] || gap[HALF_WORDS - 2] || gap[HALF_WORDS - 3];
}

/* With its top two bits set, a prime is above the standard's bound of sqrt(2) 2^(bits - 1). */
static int find_prime(uint32_t *p, uint8_t *bytes, const uint32_t *other, const sieve *primes) {
    for (uint32_t tries = (other ? 10 : 5) * (uint32_t)RSA_BITS; tries--;) {
        if (randombytes(bytes, HALF_BYTES)) {
            break;
        }
        bytes[0] |= 0xC0;
        bytes[HALF_BYTES - 1] |= 1;
        RSA(decode)(p, bytes, HALF_WORDS);
        if (!has_factor(p, primes, 0, FIRST_LIMIT) && remainder_of(p, EXPONENT) != 1 &&
            (!other || are_far_apart(p, other))) {
            int verdict = is_probably_prime(p, primes);
            if (verdict) {
                return verdict > 0;
            }
        }
    }
    return 0;
}

/* 1 / e mod p - 1 is (k (p - 1) + 1) / e, for the k below e that makes this whole. */
static PKM4_OWN_FRAME void write_exponent(uint8_t *bytes, const uint32_t *p) {
    uint32_t d[HALF_WORDS + 1], k = 0, step = (remainder_of(p, EXPONENT) + EXPONENT - 1) % EXPONENT;
    for (uint32_t rest = 1; rest; k++) {
        rest = (rest + step) % EXPONENT;
    }
    memcpy(d, p, HALF_BYTES);
    d[0]--;
    d[HALF_WORDS] = RSA(combine)(d, k, d, 0, HALF_WORDS, 1);
    divide(d, d, HALF_WORDS + 1, EXPONENT);
    RSA(encode)(bytes, d, HALF_WORDS);
}

static PKM4_OWN_FRAME void write_rest(uint8_t *pk, uint8_t *inverse, const uint32_t *p,
                                      const uint32_t *q) {
    MODULUS(m, HALF_WORDS);
    uint32_t x[WORDS] = {0}, exponent[HALF_WORDS] = {2};
    RSA(multiply_add)(x, p, q);
    RSA(encode)(pk, x, WORDS);
    RSA(set_modulus)(&m, p);
    RSA(subtract)(exponent, p, exponent, HALF_WORDS);
    RSA(power)(x, q, HALF_WORDS, exponent, &m);
    RSA(encode)(inverse, x, HALF_WORDS);
}

static int refuse(uint8_t *pk, uint8_t *sk) {
    memset(pk, 0, BYTES);
    memset(sk, 0, 5 * HALF_BYTES);
    return -1;
}

static PKM4_OWN_FRAME int generate_key(uint8_t *pk, uint8_t *sk) {
    uint32_t p[HALF_WORDS], q[HALF_WORDS];
    sieve primes;
    fill_sieve(&primes);
    if (!find_prime(p, sk, NULL, &primes) || !find_prime(q, sk + HALF_BYTES, p, &primes)) {
        return refuse(pk, sk);
    }
    write_exponent(sk + 2 * HALF_BYTES, p);
    write_exponent(sk + 3 * HALF_BYTES, q);
    write_rest(pk, sk + 4 * HALF_BYTES, p, q);
    return 0;
}

int RSA(key_pair)(uint8_t *pk, uint8_t *sk) {
    if (!claim_workspace()) {
        return refuse(pk, sk);
    }
    int status = generate_key(pk, sk);
    release_workspace();
    pkm4_wipe(PRIVATE_STACK_BYTES + sizeof(sieve));
    return status;
}
