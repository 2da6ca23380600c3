/* Checks and times the common Keccak. The digests are those of the empty message. */
#include "../fips202.h"
#include "diagnostic.h"

int main(void) {
    static uint8_t in[1024], out[1024];
    begin();
    sha3_256(out, in, 0);
    expect("SHA3-256", out, "a7ffc6f8bf1ed76651c14756a061d662f580ff4de43b49fa82d80a4b80f8434a");
    shake128(out, 32, in, 0);
    expect("SHAKE128", out, "7f9c2ba4e88f827d616045507605853ed73b8093f6efbc88eb1a6eacfa66ef26");
    TIME("sha3_256 of 1024 bytes, cycles", sha3_256(out, in, sizeof in));
    TIME("sha3_512 of 1024 bytes, cycles", sha3_512(out, in, sizeof in));
    TIME("shake128 to 1024 bytes, cycles", shake128(out, sizeof out, in, 32));
    TIME("shake256 to 1024 bytes, cycles", shake256(out, sizeof out, in, 32));
    end();
}
