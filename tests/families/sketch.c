/* A folder in a program of its user's, with avr-gcc's own start-up code and linker script. It
 * prints a checksum of each operation's outputs. With INTERRUPTS, a timer repeats the operation
 * meanwhile. */
#include "api.h"
#include "randombytes.h"

#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <string.h>

#ifndef CRYPTO_CIPHERTEXTBYTES
#define CRYPTO_CIPHERTEXTBYTES 0
#endif

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
static uint8_t ss[CRYPTO_BYTES];
static uint32_t state;

int randombytes(uint8_t *out, size_t size) {
    while (size--) {
        *out++ = (uint8_t)((state = state * 69069 + 1) >> 24);
    }
    return 0;
}

static void put(char c) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
}

static void say(uint32_t number) {
    for (uint8_t k = 0; k < 8; k++, number <<= 4) {
        put("0123456789abcdef"[number >> 28]);
    }
    put('\n');
}

static uint32_t sum(const uint8_t *bytes, size_t size) {
    uint32_t total = 0;
    while (size--) {
        total = total * 31 + *bytes++;
    }
    return total;
}

#ifdef INTERRUPTS
static volatile uint8_t refused, careless;

/* It gives up once it has been refused. */
ISR(TIMER1_COMPA_vect) {
    uint8_t other_ss[sizeof ss];
    uint32_t kept = state;
    memset(other_ss, 1, sizeof ss);
#if CRYPTO_CIPHERTEXTBYTES
    uint8_t other_ct[sizeof ct];
    int status = crypto_kem_enc(other_ct, other_ss, pk);
    careless |= status && sum(other_ct, sizeof ct);
#else
    int status = crypto_dh(other_ss, pk, sk);
#endif
    careless |= status && (status != -1 || sum(other_ss, sizeof ss));
    refused += status != 0;
    state = kept, TCNT1 = 0, TIFR1 = 1 << OCF1A, TIMSK1 = status ? 0 : TIMSK1;
}

static void arm(void) {
    OCR1A = INTERRUPTS / 64, TCNT1 = 0, TCCR1B = 3, TIFR1 = 1 << OCF1A, TIMSK1 = 1 << OCIE1A;
    sei();
}
#else
#define arm() (void)0
#endif

#define RUN(call, out)    \
    arm(), status = call; \
    cli();                \
    say(status ? 0 : sum(out, sizeof out))

int main(void) {
    int status;
    UCSR0B = 1 << TXEN0;
#ifdef PK
    memcpy(pk, PK, sizeof pk), memcpy(sk, SK, sizeof sk);
#elif CRYPTO_CIPHERTEXTBYTES
    RUN(crypto_kem_keypair(pk, sk), pk);
#else
    RUN(crypto_dh_keypair(pk, sk), pk);
#endif
#if CRYPTO_CIPHERTEXTBYTES
    RUN(crypto_kem_enc(ct, ss, pk), ct);
    RUN(crypto_kem_dec(ss, ct, sk), ss);
#else
    RUN(crypto_dh(ss, pk, sk), ss);
#endif
#ifdef INTERRUPTS
    say(refused), say(careless);
#endif
    put('\n');
    loop_until_bit_is_set(UCSR0A, UDRE0);
    sleep_enable();
    sleep_cpu();
}
