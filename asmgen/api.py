"""api.h, with NIST's or SUPERCOP's names. A `note` is a comment that stands at its top."""

from asmgen.text import c_file, defines

KEM = """
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);"""

DH = """
/* Returns non-zero if randombytes does. */
int crypto_dh_keypair(unsigned char *pk, unsigned char *sk);

/* Returns non-zero, and zeros, if the scheme's own header says that it refuses these keys. */
int crypto_dh(unsigned char *out, const unsigned char *pk, const unsigned char *sk);"""

SIGN = """
/* Returns non-zero if randombytes does. */
int crypto_sign_keypair(unsigned char *pk, unsigned char *sk);

/* sm is the signature followed by the message. It may overlap m. */
int crypto_sign(unsigned char *sm, size_t *smlen, const unsigned char *m, size_t mlen,
                const unsigned char *sk);

/* m may overlap sm. A refusal returns non-zero, sets *mlen to 0 and leaves m alone. */
int crypto_sign_open(unsigned char *m, size_t *mlen, const unsigned char *sm, size_t smlen,
                     const unsigned char *pk);"""


def _sizes(title: str, pk: int, sk: int, **more: int) -> str:
    return defines("CRYPTO", ALGNAME=f'"{title}"', PUBLICKEYBYTES=pk, SECRETKEYBYTES=sk, **more)


def kem(generator: str, title: str, pk: int, sk: int, ct: int, ss: int, note: str) -> str:
    sizes = _sizes(title, pk, sk, CIPHERTEXTBYTES=ct, BYTES=ss)
    return c_file(generator, note, sizes, KEM, guard="API_H")


def dh(generator: str, title: str, pk: int, sk: int) -> str:
    return c_file(generator, _sizes(title, pk, sk, BYTES=sk), DH, guard="API_H")


def sign(generator: str, title: str, pk: int, sk: int, signature: int) -> str:
    note = "/* The scheme's own header has detached signatures. */\n"
    sizes = note + _sizes(title, pk, sk, BYTES=signature)
    return c_file(generator, "#include <stddef.h>", sizes, SIGN, guard="API_H")
