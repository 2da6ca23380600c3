#define CRYPTO_PUBLICKEYBYTES 4
#define CRYPTO_SECRETKEYBYTES 4
#define CRYPTO_CIPHERTEXTBYTES 4
#define CRYPTO_BYTES 4

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);
