/* Checks and times the common AES. With a key of zeros, both modes begin with the same block. */
#include "../aes.h"
#include "../aes-publicinputs.h"
#include "diagnostic.h"

static uint8_t zeros[1024], out[1024];

#define TEST(aes, suffix, block)                                                               \
    do {                                                                                       \
        aes##ctx##suffix context;                                                              \
        TIME(#aes #suffix " key schedule, cycles", aes##_ecb_keyexp##suffix(&context, zeros)); \
        TIME(#aes #suffix " ECB of 1024 bytes, cycles",                                        \
             aes##_ecb##suffix(out, zeros, sizeof out / AES_BLOCKBYTES, &context));            \
        expect(#aes #suffix " ECB", out, block);                                               \
        memset(out, 0, sizeof out);                                                            \
        aes##_ctr_keyexp##suffix(&context, zeros);                                             \
        TIME(#aes #suffix " CTR of 1024 bytes, cycles",                                        \
             aes##_ctr##suffix(out, sizeof out, zeros, &context));                             \
        expect(#aes #suffix " CTR", out, block);                                               \
    } while (0)

int main(void) {
    const char *of_128 = "66e94bd4ef8a2c3b884cfa59ca342b2e";
    const char *of_256 = "dc95c078a2408989ad48a21492842087";
    begin();
    TEST(aes128, , of_128);
    TEST(aes256, , of_256);
    TEST(aes128, _publicinputs, of_128);
    TEST(aes256, _publicinputs, of_256);
    end();
}
