/* What a kernel is made of: the contract between the core and the code that the solver emits. */
#pragma once

#include "compiler.h"
#include "sha1scope.h"

/* A slot holds what the check needs of a compressed block: part of its message schedule, and its
 * state in the middle of the 80 steps.
 *
 * The schedule and the states are mirrored, last word first, because that is how SHA-NI holds them
 * in its registers. The other compression functions follow suit, so all share the check. */
typedef struct sha1scope_slot {
  ALIGNED(16) uint32_t words[36]; /* schedule words 67 down to 32 */
  uint32_t states[2][4];          /* d, c, b, a before steps MIDDLE - 4 and MIDDLE */
  uint32_t chaining_in[5];
} sha1scope_slot;

#define WORD_INDEX(t) (67 - (t))
#define KEEPS_WORD(t) ((t) >= 32 && (t) <= 67)

/* The step from which recompression runs backwards and forwards. */
#define MIDDLE 60
#define STATE_INDEX(t) ((t) == MIDDLE)
#define KEEPS_STATE(t) ((t) == MIDDLE - 4 || (t) == MIDDLE)

/* The latest blocks keep their slots in a ring, block n in slot n % RING_SLOTS. It takes under half
 * of a small first-level cache. */
#define RING_SLOTS 64

/* The widest vectors hold this many words. */
#define MOST_LANES 16

/* These modes need more of each block than the fastest loops keep, so check-chunks.c runs them. */
#define SLOW_MODES (SHA1SCOPE_REDUCED_ROUND | SHA1SCOPE_NO_FILTER)

/* How the tail and recompression see a compressed block. The words of its slot and of its output
 * lie `stride` apart, since vector kernels interleave those of many blocks. */
typedef struct kept_block {
  const uint32_t *slot, *chaining_out;
  size_t stride;
  const uint8_t *bytes; /* NULL for wide kernels, whose blocks may be gone before the verdict */
} kept_block;

#define KEPT(kept, field, index) \
  ((kept)->slot[(offsetof(sha1scope_slot, field) / sizeof(uint32_t) + (index)) * (kept)->stride])

INLINE kept_block whole_slot(const sha1scope_slot *slot, const uint8_t *bytes,
                             const uint32_t chaining_out[5]) {
  return (kept_block){(const uint32_t *)slot, chaining_out, 1, bytes};
}

/* A block with the DVs that survived its prefix. */
typedef struct sha1scope_survivor {
  uint32_t block;
  uint32_t mask;
} sha1scope_survivor;

/* One condition of the tail, between two bits of a slot's words. */
typedef struct sha1scope_test {
  uint8_t a_index, a_bit, b_index, b_bit, differ;
} sha1scope_test;

#define TEST(a_word, a_bit, b_word, b_bit, differ) \
  { WORD_INDEX(a_word), a_bit, WORD_INDEX(b_word), b_bit, differ }

/* The tail runs two tests at a time. This one always holds, and fills up a pair. */
#define NO_TEST TEST(35, 0, 35, 0, 0)

/* The overlapped loop. Compresses blocks `first` to `end - 1` of `data` into the ring, and with
 * each runs the prefix of the block before it. Lists the survivors, for which it needs room for
 * every block, and returns how many there are. */
typedef size_t sha1scope_overlapped(uint32_t chaining[5], const uint8_t *data, uint32_t first,
                                    uint32_t end, sha1scope_slot *ring,
                                    sha1scope_survivor *survivors);

/* A hit is a block for which a bit-sliced prefix left a DV alive. */
typedef struct sha1scope_hit {
  /* Only the first hit has chaining_in, which is the value that the whole call began with. */
  sha1scope_slot slot;
  uint32_t chaining_out[5];
  const uint8_t *block;
  uint64_t families; /* see dvs_in_families */
} sha1scope_hit;

#define MOST_HITS 32

/* The fused loop. Compresses blocks from `data` on and runs their prefixes, until it reaches `end`
 * or has MOST_HITS hits. Returns the end of the hits. */
typedef sha1scope_hit *sha1scope_fused(uint32_t chaining[5], const uint8_t *data,
                                       const uint8_t *end, sha1scope_hit hits[MOST_HITS]);

#ifndef SHA1SCOPE_MINIMAL
typedef struct sha1scope_lanes sha1scope_lanes; /* see many/lanes.h */

/* The loop of a wide kernel. Compresses and checks one or more blocks of each lane, from offset
 * `at` on. It has done with their bytes when it returns, but their verdicts and counts may wait
 * until close_batches. */
typedef void sha1scope_advance(sha1scope_lanes *lanes, size_t at, size_t blocks);
#endif /* SHA1SCOPE_MINIMAL */

typedef struct sha1scope_compressor {
  /* Plain SHA-1 over whole blocks. */
  void (*plain)(uint32_t chaining[5], const uint8_t *data, size_t blocks);
  /* One block, filling its slot. */
  void (*keep)(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot);
} sha1scope_compressor;

extern const sha1scope_compressor sha1scope_portable_scalar, sha1scope_portable_sse2,
    sha1scope_portable_avx2, sha1scope_portable_neon, sha1scope_portable_simd128, sha1scope_shani,
    sha1scope_armv8;

typedef struct sha1scope_code sha1scope_code;

/* Chooses the fastest screen (see recompress.h) for this many candidates, with two limits:
 * portable+scalar stays plain C, and only a one-message kernel on the SHA instructions screens on
 * them. Each architecture has its own chooser. */
typedef const struct sha1scope_screen *sha1scope_chooser(const sha1scope_code *code, size_t count);
sha1scope_chooser sha1scope_choose_scalar, sha1scope_choose_x86, sha1scope_choose_arm,
    sha1scope_choose_wasm;

/* One plan, which divides the conditions between prefix and tail, compiled for one compression
 * function. */
struct sha1scope_code {
  unsigned needs; /* SHA1SCOPE_CPU_ features */

  /* For one message. Code on SHA instructions also has one of the two loops. */
  const sha1scope_compressor *compressor;
  uint32_t (*prefix)(const sha1scope_slot *slot);
  sha1scope_overlapped *overlapped;
  sha1scope_fused *fused;

  /* For several messages at once. */
  const struct sha1scope_wide_compressor *wide;
#ifndef SHA1SCOPE_MINIMAL
  sha1scope_advance *advance;
  /* Code of the same plan for fewer messages, best first. The last runs wherever this does. */
  const sha1scope_code *const *narrower;
#endif /* SHA1SCOPE_MINIMAL */

  const sha1scope_test *tail; /* sorted by DV */
  uint16_t tail_starts[SHA1SCOPE_DV_COUNT + 1];
  sha1scope_chooser *choose_screen;
};

/* Asks the processor, which is slow: sha1scope_cpu_features remembers the answer. */
unsigned sha1scope_detect_features(void);

INLINE bool can_run(const sha1scope_code *code) {
  return (code->needs & ~sha1scope_cpu_features()) == 0;
}

/* For a wide kernel, the best of its narrower codes that has width 1. */
INLINE const sha1scope_code *code_for_one(const sha1scope_kernel *kernel) {
  const sha1scope_code *code = kernel->code;
#ifndef SHA1SCOPE_MINIMAL
  for (const sha1scope_code *const *narrower = code->narrower; code->wide; narrower++) {
    if (!(*narrower)->wide && can_run(*narrower)) code = *narrower;
  }
#endif /* SHA1SCOPE_MINIMAL */
  return code;
}

/* Emitted: every kernel of this build, and the lists from which the defaults are taken, best first.
 * The last of each list runs on any CPU. */
extern const sha1scope_kernel *const sha1scope_kernels[];
extern const size_t sha1scope_kernels_length;
extern const sha1scope_kernel *const sha1scope_preferred_for_one[];
#ifndef SHA1SCOPE_MINIMAL
extern const sha1scope_kernel *const sha1scope_preferred_for_many[];
extern const sha1scope_kernel *const sha1scope_preferred_without_full_avx2[]; /* for many */
#endif /* SHA1SCOPE_MINIMAL */

/* Emitted. Runs a few conditions that rule out every DV on a block of zeros, which some prefixes
 * let through. Returns the DVs that survive. */
uint32_t sha1scope_zero_tests(const sha1scope_slot *slot);

/* For scalar prefixes: all ones if two bits of the schedule differ, and zero if not. */
INLINE uint32_t bits_differ(const sha1scope_slot *slot, int a_word, int a_bit, int b_word,
                            int b_bit) {
  const uint32_t a = slot->words[WORD_INDEX(a_word)], b = slot->words[WORD_INDEX(b_word)];
  const uint32_t moved = a_bit < b_bit ? a << (b_bit - a_bit) : a >> (a_bit - b_bit);
  return 0u - ((moved ^ b) >> b_bit & 1);
}

/* Emitted. A bit-sliced prefix returns sixteen bits for each of the four families of DVs, such as
 * II(K,0) for all K. This is the DV that each of those bits stands for. */
extern const uint8_t sha1scope_family_dvs[64];

INLINE uint32_t dvs_in_families(uint64_t families) {
  uint32_t mask = 0;
  for (; families; families &= families - 1)
    mask |= 1u << sha1scope_family_dvs[lowest_bit(families)];
  return mask;
}
