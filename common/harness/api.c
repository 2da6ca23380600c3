/* The folder's API functions, which may be macros, as real functions of one type. Each compiles to
 * a single branch, so the trampoline still sees what the callee does to the registers. */
#include "names.h"

#define WRAP(name, call)                                    \
    int name(void *a, void *b, void *c, void *d, void *e) { \
        (void)c, (void)d, (void)e;                          \
        return call;                                        \
    }

#if defined(PKM4_crypto_kem)
WRAP(call_keypair, API(crypto_kem_keypair)(a, b))
WRAP(call_encaps, API(crypto_kem_enc)(a, b, c))
WRAP(call_decaps, API(crypto_kem_dec)(a, b, c))
#elif defined(PKM4_crypto_dh)
WRAP(call_keypair, API(crypto_dh_keypair)(a, b))
WRAP(call_derive, API(crypto_dh)(a, b, c))
#else
WRAP(call_keypair, API(crypto_sign_keypair)(a, b))
/* Lengths may be pqm4's size_t or NIST's unsigned long long: b points to 64 bits. */
WRAP(call_sign, API(crypto_sign)(a, b, c, (size_t)d, e))
WRAP(call_verify, API(crypto_sign_open)(a, b, c, (size_t)d, e))
#endif
