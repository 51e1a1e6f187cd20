/* Recompression: deciding whether a block that passed a DV's conditions is really an attack.
 *
 * In an attack the block and its partner, which differs from it by the DV's message difference,
 * share their state at a middle step, the pivot. So the partner can be run from this block's own
 * state: backwards to its chaining input, and forwards to its output. If that output is this
 * block's too, they collide.
 *
 * A fast *screen* rules out candidates by as little of that as proves them innocent. Only the
 * general routine, on all 160 bits, ever declares an attack. */
#ifndef SHA1SCOPE_RECOMPRESS_H
#define SHA1SCOPE_RECOMPRESS_H

#include <string.h>

#include "kernel.h"
#include "steps.h"

/* A message difference is a schedule too, so any sixteen words of it fix the rest. */
typedef struct sha1scope_dv {
  _Alignas(16) uint32_t window[16]; /* words 67 down to 52 */
  uint32_t message[16];             /* words 15 down to 0 */
  uint32_t pivot;                   /* 56, 60, 64 or 68 */
} sha1scope_dv;

/* Emitted from the definition of the vectors. */
extern const sha1scope_dv sha1scope_dvs[SHA1SCOPE_DV_COUNT];

typedef struct sha1scope_candidate {
  _Alignas(16) uint32_t window[16]; /* the partner's words 67 down to 52 */
  uint32_t dcba[4], e;              /* the state before the pivot */
  uint32_t pivot;
  uint32_t chaining_in[5], chaining_out[5]; /* the block's own */
  const uint8_t *block;
  unsigned dv;
} sha1scope_candidate;

INLINE void make_candidate(sha1scope_candidate *restrict candidate, const sha1scope_slot *slot,
                           const uint8_t *block, const uint32_t chaining_out[5], unsigned dv) {
  const uint32_t pivot = sha1scope_dvs[dv].pivot;
  for (int i = 0; i < 16; i++) candidate->window[i] = slot->words[i] ^ sha1scope_dvs[dv].window[i];
  memcpy(candidate->dcba, slot->states[STATE_INDEX(pivot)], sizeof candidate->dcba);
  const uint32_t earlier_a = slot->states[STATE_INDEX(pivot) - 1][3];
  candidate->e = earlier_a << 30 | earlier_a >> 2;
  candidate->pivot = pivot;
  memcpy(candidate->chaining_in, slot->chaining_in, sizeof candidate->chaining_in);
  memcpy(candidate->chaining_out, chaining_out, sizeof candidate->chaining_out);
  candidate->block = block;
  candidate->dv = dv;
}

/* The general routine. In reduced-round mode, equal chaining inputs are an attack too. */
void sha1scope_recompress(const sha1scope_candidate *candidate, bool reduced_round,
                          sha1scope_partner *partner);

/* Takes from 1 to `lanes` candidates, and sets bit n if it cannot rule out the nth. */
typedef struct sha1scope_screen {
  unsigned (*suspects)(const sha1scope_candidate *candidates, size_t count, bool reduced_round);
  size_t lanes;
} sha1scope_screen;

#define MOST_LANES 8

extern const sha1scope_screen sha1scope_screen_scalar, sha1scope_screen_sse2, sha1scope_screen_avx2,
    sha1scope_screen_avx512, sha1scope_screen_neon, sha1scope_screen_shani, sha1scope_screen_armv8;

/* The fastest screen for this many candidates among those in keeping with a kernel: portable+scalar
 * stays plain C, and no portable kernel uses the SHA instructions. */
const sha1scope_screen *sha1scope_choose_screen(const sha1scope_code *code, size_t count);

/* Sets bit n if the nth of up to MOST_LANES candidates is an attack. */
unsigned sha1scope_find_attacks(const sha1scope_screen *screen,
                                const sha1scope_candidate *candidates, size_t count,
                                bool reduced_round);

#endif
