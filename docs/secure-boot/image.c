/* Checks an image in MCUboot's format: a header, the firmware and perhaps some protected records,
 * all of which are hashed; and then the records with the signatures. Numbers are little-endian. */
#include "image.h"

#include "mldsa65.h"
#include "p256.h"
#include "pkm4_sha2.h"

#include <stdbool.h>

extern const uint8_t p256_pk[P256_POINT_BYTES], mldsa65_pk[MLDSA65_PUBLIC_KEY_BYTES];

#define IMAGE_MAGIC 0x96F3B83Du
enum { RECORDS_MAGIC = 0x6907, ECDSA_RECORD = 0x22, ML_DSA_RECORD = 0xA0 /* a vendor's type */ };

typedef struct {
    uint32_t magic, load_address;
    uint16_t header_size, protected_size;
    uint32_t firmware_size;
} image_header;

/* The head of a record. The records as a whole have one too, whose size includes itself. */
typedef struct {
    uint16_t type, size;
} head;

typedef struct {
    uint32_t offset, size;
} extent;

/* Returns the number of bytes that are hashed, or 0 if there is no image that fits the slot. */
static uint32_t hashed_size(void) {
    image_header header;
    slot_read(&header, 0, sizeof header);
    uint64_t size = (uint64_t)header.header_size + header.firmware_size + header.protected_size;
    bool fits = size >= sizeof header && size + sizeof(head) <= SLOT_BYTES;
    return header.magic == IMAGE_MAGIC && fits ? (uint32_t)size : 0;
}

/* Fails unless the records fill their area exactly. */
static bool find_signatures(extent *ecdsa, extent *ml_dsa, uint32_t at) {
    head all, record;
    slot_read(&all, at, sizeof all);
    uint32_t end = at + all.size;
    if (all.type != RECORDS_MAGIC || end > SLOT_BYTES) {
        return false;
    }
    for (at += sizeof all; at + sizeof record <= end; at += record.size) {
        slot_read(&record, at, sizeof record);
        at += sizeof record;
        if (record.type == ECDSA_RECORD) {
            *ecdsa = (extent){at, record.size};
        } else if (record.type == ML_DSA_RECORD) {
            *ml_dsa = (extent){at, record.size};
        }
    }
    return at == end;
}

/* Not inlined, so that its buffer takes no stack while a signature is verified. */
static __attribute__((noinline)) void hash_image(uint8_t hash[32], uint32_t size) {
    uint8_t piece[1024] __attribute__((aligned(4))); /* whole blocks of 64 bytes */
    pkm4_sha256ctx state;
    uint32_t at = 0;
    pkm4_sha256_inc_init(&state);
    for (; size - at > sizeof piece; at += sizeof piece) {
        slot_read(piece, at, sizeof piece);
        pkm4_sha256_inc_blocks(&state, piece, sizeof piece / 64);
    }
    slot_read(piece, at, size - at);
    pkm4_sha256_inc_finalize(hash, &state, piece, size - at);
}

static __attribute__((noinline)) bool ecdsa_is_valid(extent where, const uint8_t hash[32]) {
    uint8_t der[P256_MAX_DER_BYTES], signature[P256_SIGNATURE_BYTES];
    if (where.size > sizeof der) {
        return false;
    }
    slot_read(der, where.offset, where.size);
    return p256_signature_from_der(signature, der, where.size) == 0 &&
           p256_verify_digest(signature, hash, 32, p256_pk) == 0;
}

/* The message is the hash, and the context is empty. */
static bool ml_dsa_is_valid(extent where, const uint8_t hash[32]) {
    return where.size == MLDSA65_SIGNATURE_BYTES &&
           mldsa65_verify(slot_map(where.offset, where.size), hash, 32, NULL, 0, mldsa65_pk) == 0;
}

verdict image_check(uint8_t hash[32]) {
    extent ecdsa = {0, 0}, ml_dsa = {0, 0};
    uint32_t size = hashed_size();
    if (size == 0 || !find_signatures(&ecdsa, &ml_dsa, size)) {
        return MALFORMED;
    }
    hash_image(hash, size);
    if (!ecdsa_is_valid(ecdsa, hash)) {
        return BAD_ECDSA;
    }
    return ml_dsa_is_valid(ml_dsa, hash) ? GENUINE : BAD_ML_DSA;
}
