/* What a wide kernel works on: one message in each lane, and the blocks that it last compressed.
 *
 * Each vector ISA has a lanes-ISA.h. It defines these, with its name in front:
 *   vector                             a type with one word in each lane
 *   load_columns(rows, at, columns)    COLUMNS words from byte `at` of each row, one vector a word
 *   equal_lanes(x, y)                  a bit for each lane in which they are equal
 *   swap_bytes(x)                      each word from big-endian
 *   gather_ends(words, bottoms, tops)  puts the lowest and highest byte of words[n] in byte n
 * and then includes the template compress-lanes.h, which builds SHA-1 on them. */
#pragma once

#include "check/candidates.h"

/* Where a field is among the words of a hit. */
#define ROW(field) (offsetof(sha1scope_hit, field) / sizeof(uint32_t))

/* Each block, survivor or not, leaves a hit in the next slot of a batch. The lanes take turns. */
typedef struct hit_batch {
  union {
    /* A vector kernel stores a word of all its lanes at once, so each word has a row, and a hit is
     * a column. Narrow vectors fill the rows with several blocks of each lane. */
    ALIGNED(64) uint32_t rows[sizeof(sha1scope_hit) / sizeof(uint32_t) * MOST_LANES];
    /* The kernel of width 2 stores whole hits, and begins one block more than it ends. */
    sha1scope_hit hits[MOST_HITS + 1];
  } slots;
  sha1scope_ctx *owners[MOST_LANES]; /* each lane's message */
  uint32_t survivors;                /* a bit for each slot */
} hit_batch;

struct sha1scope_lanes {
  ALIGNED(64) uint32_t chaining[5][MOST_LANES];
  /* A lane's address less the offset `at` that all share, so that one addition moves them all. */
  uintptr_t origins[MOST_LANES];
  sha1scope_ctx *in_lane[MOST_LANES]; /* NULL if the lane is idle */
  size_t latest;                      /* the batch whose tail is still to run */
  hit_batch batches[2];
  candidate_queue queue;
  ALIGNED(64) uint32_t other_words[32 * 8]; /* those of the schedule that a batch does not keep */
};

/* The measured limits below which wide code loses to narrower code. */
typedef struct lane_limits {
  unsigned busy_lanes;
  unsigned overlap;     /* the bytes of a call's pieces, without the longest one */
  unsigned mean_length; /* of a call's pieces */
} lane_limits;

/* SHA-1 on several messages at once. */
typedef struct sha1scope_wide_compressor {
  unsigned width;
  lane_limits against_portable, against_sha; /* against code without and with SHA instructions */
  /* On a CPU with FAST_LANES, these take the place of against_sha if they are given. */
  lane_limits against_sha_if_fast;
  sha1scope_advance *plain; /* with no check */
} sha1scope_wide_compressor;

extern const sha1scope_wide_compressor sha1scope_shanix2, sha1scope_armv8x2, sha1scope_sse2x4,
    sha1scope_neonx4, sha1scope_simd128x4, sha1scope_avx2x8, sha1scope_avx512x16;

INLINE const uint8_t *block_of_lane(const sha1scope_lanes *lanes, size_t lane, size_t at) {
  return (const uint8_t *)(lanes->origins[lane] + at);
}

INLINE void start_lane(sha1scope_lanes *lanes, size_t lane, const uint32_t chaining[5]) {
  UNROLLED for (int i = 0; i < 5; i++) lanes->chaining[i][lane] = chaining[i];
}

INLINE void chaining_of_lane(const sha1scope_lanes *lanes, size_t lane, uint32_t chaining[5]) {
  UNROLLED for (int i = 0; i < 5; i++) chaining[i] = lanes->chaining[i][lane];
}

/* The steps during which the schedule is computed ahead, up to word 67. */
#define EARLY_STEPS 36

/* One word of the hits of all lanes. */
#define IN_ROW(hits, row) (*(VECTOR *)((hits) + (row)*MOST_LANES))

/* A vector with a constant in every lane. */
#define EVERY_LANE(constant)                 \
  __extension__({                            \
    static const uint32_t stored = constant; \
    ISA(broadcast)(&stored);                 \
  })

/* Within a prefix: runs step t of SHA-1 as soon as `result` is computed. */
#define STEP(t, result) \
  READY(result);        \
  ISA(late_step)(state, t)
