/* What a wide kernel works on: one message in each lane, and a ring of the blocks just compressed.
 *
 * Each vector ISA has a lanes-ISA.h. It defines these, with its name in front:
 *   vector                             a type with one word in each lane
 *   load_columns(rows, at, columns)    the 16 words at byte `at` of each row, one vector a word
 *   equal_lanes(x, y)                  a bit for each lane in which they are equal
 *   broadcast(word)                    the word at this address, in every lane
 *   swap_bytes(x)                      each word from big-endian
 *   gather_ends(words, bottoms, tops)  as byte n of a lane, the lowest and highest of words[n]
 * and then includes the template compress-lanes.h, which builds SHA-1 on them. */
#ifndef SHA1SCOPE_LANES_H
#define SHA1SCOPE_LANES_H

#include "kernel.h"

/* Where a field is among the words of a hit. */
#define ROW(field) (offsetof(sha1scope_hit, field) / sizeof(uint32_t))

struct sha1scope_lanes {
  /* Each block, survivor or not, leaves a hit in the next slot; the lanes take turns. */
  union {
    /* Vector kernels store a word of all lanes at once, so a hit is a column. */
    ALIGNED(64) uint32_t rows[sizeof(sha1scope_hit) / sizeof(uint32_t)][RING_SLOTS];
    /* The kernel of width 2 stores whole hits, and begins one block more than it ends. */
    sha1scope_hit hits[RING_SLOTS + 1];
  } ring;
  ALIGNED(64) uint32_t chaining[5][MOST_LANES];
  /* A lane's address less the offset `at` that all share, so that one addition moves them all. */
  uintptr_t origins[MOST_LANES];
};

/* The measured limits below which wide code loses to narrower code. */
typedef struct lane_limits {
  unsigned busy_lanes;
  unsigned overlap;     /* the bytes that a call has beside its longest piece */
  unsigned mean_length; /* of its pieces */
} lane_limits;

/* SHA-1 on several messages at once. */
typedef struct sha1scope_wide_compressor {
  unsigned width;
  lane_limits against_portable, against_sha; /* by what the narrower code runs on */
  /* Plain SHA-1 over blocks of each lane. */
  void (*plain)(sha1scope_lanes *lanes, size_t at, size_t blocks);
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

/* One word of the hits in LANES neighbouring slots, which begin at `column`. */
#define IN_ROW(column, row) (*(VECTOR *)((column) + (row)*RING_SLOTS))

/* Fixes the order of the work. Compilers would otherwise add up a step in the order that makes the
 * longest chain, and gather the work that is meant to be spread. */
#ifdef VECTOR_REGISTER
#define READY(value) __asm__ volatile("" : VECTOR_REGISTER(value))
#else
#define READY(value) ((void)0) /* A WebAssembly engine chooses its own. */
#endif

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

#endif
