/* Recompression: deciding whether a block that passed a DV's conditions is really an attack.
 *
 * In an attack the block and its partner, which differs from it by the DV's message difference,
 * share their state at some step, the DV's pivot. So the partner can be run from this block's own
 * state: backwards to its chaining input, and forwards to its output. If that output is this
 * block's too, they collide.
 *
 * A fast *screen* does only part of that work, which is enough to rule out nearly every innocent
 * candidate. Only the general routine, on all 160 bits, ever declares an attack. */
#pragma once

#include <string.h>

#include "kernel.h"
#include "steps.h"

/* A DV's message difference. It obeys the schedule's recurrence, so sixteen words fix the rest. */
typedef struct sha1scope_dv {
  ALIGNED(16) uint32_t window[16]; /* words 67 down to 52 */
  uint32_t message[16];            /* words 15 down to 0 */
  uint32_t pivot;                  /* from 52 to 68; for all the DVs that survive often, MIDDLE */
} sha1scope_dv;

/* Emitted from the definition of the vectors. */
extern const sha1scope_dv sha1scope_dvs[SHA1SCOPE_DV_COUNT];

typedef struct sha1scope_candidate {
  ALIGNED(16) uint32_t window[16]; /* the partner's words 67 down to 52 */
  uint32_t dcba[4], e;             /* the partner's state before step MIDDLE */
  uint32_t chaining_out[5];        /* the block's own */
  uint32_t chaining_in[5];         /* the block's own; only reduced-round mode reads it */
  uint32_t dv;
  const uint8_t *block; /* only the screens on SHA instructions read it */
} sha1scope_candidate;

/* Where a field is among the words of a candidate. */
#define FIELD(name) (offsetof(sha1scope_candidate, name) / sizeof(uint32_t))

/* Fills in a candidate from a block's slot. Its state is still the block's own, until
 * sha1scope_cross_at_pivot turns it into the partner's. */
INLINE void make_candidate(sha1scope_candidate *restrict candidate, const kept_block *kept,
                           unsigned dv, bool with_chaining_in) {
  const sha1scope_dv *difference = &sha1scope_dvs[dv];
  UNROLLED for (int i = 0; i < 16; i++) {
    candidate->window[i] = KEPT(kept, words, i) ^ difference->window[i];
  }
  UNROLLED for (int i = 0; i < 4; i++) candidate->dcba[i] =
      KEPT(kept, states[STATE_INDEX(MIDDLE)], i);
  const uint32_t earlier_a = KEPT(kept, states[STATE_INDEX(MIDDLE - 4)], 3);
  candidate->e = earlier_a << 30 | earlier_a >> 2;
  UNROLLED for (size_t i = 0; i < 5; i++) {
    candidate->chaining_out[i] = kept->chaining_out[i * kept->stride];
    if (with_chaining_in) candidate->chaining_in[i] = KEPT(kept, chaining_in, i);
  }
  candidate->block = kept->bytes;
  candidate->dv = dv;
}

/* Turns a new candidate's state into the partner's, by running the block to the pivot and the
 * partner back from it. That changes nothing, and may be left out, if the pivot is MIDDLE. */
void sha1scope_cross_at_pivot(sha1scope_candidate *candidate);

/* The general routine. In reduced-round mode, equal chaining inputs are an attack too. */
void sha1scope_recompress(const sha1scope_candidate *candidate, bool reduced_round,
                          sha1scope_partner *partner);

/* Takes from 1 to `lanes` candidates, and sets bit n if it cannot rule out the nth. */
typedef struct sha1scope_screen {
  unsigned (*suspects)(const sha1scope_candidate *candidates, size_t count, bool reduced_round);
  size_t lanes;
} sha1scope_screen;

extern const sha1scope_screen sha1scope_screen_scalar, sha1scope_screen_sse2, sha1scope_screen_avx2,
    sha1scope_screen_avx512, sha1scope_screen_avx512_wide, sha1scope_screen_neon,
    sha1scope_screen_simd128, sha1scope_screen_shani, sha1scope_screen_armv8;

/* Sets bit n if the nth of up to MOST_LANES candidates is an attack. */
unsigned sha1scope_find_attacks(const sha1scope_screen *screen,
                                const sha1scope_candidate *candidates, size_t count,
                                bool reduced_round);
