/* The rows of a trace, and their sums. */
#include "leakage.h"

bool begin_row(struct recorder *r, uint32_t address, bool skipped) {
    if (r->paused) {
        return true;
    }
    if (r->rows == r->traces->rows) {
        return false;
    }
    struct sim_row *row = &r->traces->path[r->rows];
    if (r->traces->learns) {
        *row = (struct sim_row){.address = address, .skipped = skipped};
    } else if (row->address != address || row->skipped != skipped) {
        return false;
    }
    r->rows++;
    return true;
}

#ifdef __x86_64__
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2")))

/* For eight lanes, the bits that differ in each halfword. A table has each nibble's weight. */
AVX2 static inline __m256i distances(const uint32_t *from, const uint32_t *to,
                                     const uint32_t *mask) {
    const __m256i table = _mm256_setr_epi64x(0x0302020102010100, 0x0403030203020201,
                                             0x0302020102010100, 0x0403030203020201);
    const __m256i low = _mm256_set1_epi8(15);
    __m256i x = (_mm256_loadu_si256((const void *)from) ^ _mm256_loadu_si256((const void *)to)) &
                _mm256_loadu_si256((const void *)mask);
    __m256i bytes = _mm256_add_epi8(_mm256_shuffle_epi8(table, x & low),
                                    _mm256_shuffle_epi8(table, _mm256_srli_epi16(x, 4) & low));
    return _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1));
}

/* Most of a run is spent here, and compilers do not find these instructions by themselves. */
AVX2 static void add_quickly(uint32_t sums[2], const lanes from, const lanes to, const lanes mask) {
    __m256i sum = {0}, squares = {0};
#pragma GCC unroll 4
    for (unsigned l = 0; l < SIM_LANES; l += 16) {
        __m256i halves = _mm256_packus_epi16(distances(from + l, to + l, mask + l),
                                             distances(from + l + 8, to + l + 8, mask + l + 8));
        __m256i samples = _mm256_maddubs_epi16(halves, _mm256_set1_epi8(1));
        sum = _mm256_add_epi16(sum, samples);
        squares = _mm256_add_epi32(squares, _mm256_madd_epi16(samples, samples));
    }
    __m256i both = _mm256_hadd_epi32(_mm256_madd_epi16(sum, _mm256_set1_epi16(1)), squares);
    __m128i half = _mm_add_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    _mm_storeu_si64(sums, _mm_add_epi32(_mm_loadu_si64(sums), _mm_hadd_epi32(half, half)));
}
#endif

static void add(uint32_t sums[2], const lanes from, const lanes to, const lanes mask) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        add_quickly(sums, from, to, mask);
        return;
    }
#endif
    for (unsigned l = 0; l < SIM_LANES; l++) {
        uint32_t sample = (uint32_t)__builtin_popcount((from[l] ^ to[l]) & mask[l]);
        sums[0] += sample;
        sums[1] += sample * sample;
    }
}

VECTORISED static void keep(uint8_t *samples, const lanes from, const lanes to, const lanes mask) {
    for (unsigned l = 0; l < SIM_LANES; l++) {
        samples[l] = (uint8_t)__builtin_popcount((from[l] ^ to[l]) & mask[l]);
    }
}

void record_change(struct recorder *r, enum sim_channel channel, const lanes from, const lanes to) {
    struct sim_traces *t = r->traces;
    if (r->paused) {
        return;
    }
    size_t at = (r->rows - 1) * SIM_CHANNELS + channel;
    if (t->sums) {
        add(t->sums + 2 * at, from, to, r->active);
    } else if (r->samples) {
        keep(r->samples + at * SIM_LANES, from, to, r->active);
    } else if (t->learns) {
        t->path[r->rows - 1].channels |= 1 << channel;
    }
}

void record_weight(struct recorder *r, const lanes value) {
    static const lanes nothing;
    record_change(r, CHANNEL_WEIGHT, nothing, value);
}

VECTORISED void record_carried(struct recorder *r, enum sim_channel channel, const lanes value) {
    uint32_t *held = r->held[channel];
    record_change(r, channel, held, value);
    EACH_LANE (l) {
        held[l] = blend(r->active[l], value[l], held[l]);
    }
}

void record_register(struct recorder *r, unsigned number) {
    if (!r->paused && r->traces->learns) {
        r->traces->path[r->rows - 1].written = (uint8_t)number;
    }
}
