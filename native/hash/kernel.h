/* What a kernel is made of: the contract between the block loop and the emitted code. */
#ifndef SHA1SCOPE_KERNEL_H
#define SHA1SCOPE_KERNEL_H

#include "compiler.h"
#include "sha1scope.h"

/* What compressing a block leaves behind for the check.
 *
 * The schedule and the states are mirrored, last word first, because that is how SHA-NI holds them
 * in its registers. The other compression functions follow suit, so all share one filter. */
typedef struct sha1scope_slot {
  _Alignas(64) uint32_t words[36]; /* schedule words 67 down to 32 */
  uint32_t states[5][4];           /* d, c, b, a before steps 52, 56, 60, 64 and 68 */
  uint32_t chaining_in[5];
} sha1scope_slot;

#define WORD_INDEX(t) (67 - (t))
#define KEEPS_WORD(t) ((t) >= 32 && (t) <= 67)
#define STATE_INDEX(t) (((t)-52) / 4)
#define KEEPS_STATE(t) ((t) >= 52 && (t) <= 68 && (t) % 4 == 0)

/* Block n of a run uses slot n % RING_SLOTS. The ring takes half of a small L1 cache. */
#define RING_SLOTS 64

typedef struct sha1scope_compressor {
  /* Plain SHA-1 over whole blocks. */
  void (*plain)(uint32_t chaining[5], const uint8_t *data, size_t blocks);
  /* One block, filling its slot. */
  void (*keep)(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot);
} sha1scope_compressor;

extern const sha1scope_compressor sha1scope_portable_scalar, sha1scope_portable_sse2,
    sha1scope_portable_avx2, sha1scope_portable_neon, sha1scope_shani, sha1scope_armv8;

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

/* Compresses blocks `first` to `end - 1` of `data` into the ring, and with each runs the prefix of
 * the block before it. Lists the survivors, for which it needs room for every block, and returns
 * how many there are. */
typedef size_t sha1scope_overlapped(uint32_t chaining[5], const uint8_t *data, uint32_t first,
                                    uint32_t end, sha1scope_slot *ring,
                                    sha1scope_survivor *survivors);

/* Compresses one block after another until a DV survives the prefix of one, or none is left.
 * Returns that last block, whose slot is filled if its mask is not zero. */
typedef sha1scope_survivor sha1scope_scan(uint32_t chaining[5], const uint8_t *data,
                                          uint32_t blocks, sha1scope_slot *slot);

typedef struct sha1scope_code {
  unsigned needs; /* SHA1SCOPE_CPU_ features */
  const sha1scope_compressor *compressor;
  uint32_t (*prefix)(const sha1scope_slot *slot);
  /* With SHA instructions to hide the prefix under, one of these two; see loops.h. */
  sha1scope_overlapped *overlapped;
  sha1scope_scan *scan;
  const sha1scope_test *tail; /* sorted by DV */
  uint16_t tail_starts[SHA1SCOPE_DV_COUNT + 1];
} sha1scope_code;

/* Emitted: every kernel of this build, and those to make the default, best first. The last of
 * those runs on any CPU. */
extern const sha1scope_kernel *const sha1scope_kernels[];
extern const size_t sha1scope_kernels_length;
extern const sha1scope_kernel *const sha1scope_preferred_kernels[];

/* For scalar filters: all ones if two bits of the schedule differ, and zero if not. */
INLINE uint32_t bits_differ(const sha1scope_slot *slot, int a_word, int a_bit, int b_word,
                            int b_bit) {
  const uint32_t a = slot->words[WORD_INDEX(a_word)], b = slot->words[WORD_INDEX(b_word)];
  return 0u - ((a << (31 - a_bit) ^ b << (31 - b_bit)) >> 31);
}

/* Whether a DV that survived the prefix meets the rest of its conditions. */
INLINE bool passes_tail(const sha1scope_code *code, const sha1scope_slot *slot, unsigned dv) {
  uint32_t failed = 0;
  for (unsigned i = code->tail_starts[dv]; i < code->tail_starts[dv + 1]; i++) {
    const sha1scope_test *test = &code->tail[i];
    failed |= (slot->words[test->a_index] >> test->a_bit) ^
              (slot->words[test->b_index] >> test->b_bit) ^ test->differ;
  }
  return !(failed & 1);
}

INLINE unsigned lowest_bit(uint32_t mask) {
#if defined(__GNUC__) || defined(__clang__)
  return (unsigned)__builtin_ctz(mask);
#else
  unsigned bit = 0;
  while (!(mask >> bit & 1)) bit++;
  return bit;
#endif
}

#endif
