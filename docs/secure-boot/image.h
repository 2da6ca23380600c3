#ifndef IMAGE_H
#define IMAGE_H

#include <stddef.h>
#include <stdint.h>

/* The board provides these two. No access goes past the end of the slot. */
enum { SLOT_BYTES = 384 * 1024 };
void slot_read(void *to, uint32_t offset, size_t size);

/* Gives an address at which those bytes can be read. On a flash that is not mapped into memory,
 * read them into a buffer of MLDSA65_SIGNATURE_BYTES. */
const uint8_t *slot_map(uint32_t offset, size_t size);

typedef enum { GENUINE, MALFORMED, BAD_ECDSA, BAD_ML_DSA } verdict;

/* Writes the SHA-256 of the image, unless that is malformed. */
verdict image_check(uint8_t hash[32]);

#endif
