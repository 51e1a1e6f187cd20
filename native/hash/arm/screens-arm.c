/* The screens of 64-bit ARM. The one on the SHA instructions works like x86/screen-shani.c. */
#include "recompress/recompress.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/rounds-armv8.h"

/* Whether the partner gets from the chaining value in `s` to the candidate's a, b, c and d. */
TARGET_ARMV8 INLINE bool reaches_middle(rounds_state s, const sha1scope_candidate *candidate) {
  const uint32_t *difference = sha1scope_dvs[candidate->dv].message;
  begin_block(&s, candidate->block, NULL, false);
  UNROLLED for (int i = 0; i < 4; i++) s.words[i] ^= mirror(vld1q_u32(difference + 12 - 4 * i));
  FIRST_ROUNDS(&s, MIDDLE / 4);
  return vminvq_u32(vceqq_u32(mirror(s.abcd), vld1q_u32(candidate->dcba))) != 0;
}

TARGET_ARMV8 static unsigned suspects_armv8(const sha1scope_candidate *candidate, size_t count,
                                            bool reduced_round) {
  (void)count;
  uint32x4_t w[20];
  UNROLLED for (int n = 13; n < 20; n++) {
    w[n] = n < 17 ? mirror(vld1q_u32(&candidate->window[WORD_INDEX(4 * n + 3)]))
                  : next_words(w[n - 4], w[n - 3], w[n - 2], w[n - 1]);
  }
  rounds_state end = {.abcd = mirror(vld1q_u32(candidate->dcba)), .e = candidate->e}, needed;
  UNROLLED for (int n = MIDDLE / 4; n < 20; n++) run_round(&end, w[n], n);

  load_chaining(&needed, candidate->chaining_out);
  needed.abcd -= end.abcd;
  needed.e -= end.e;
  if (reaches_middle(needed, candidate)) return 1;
  if (!reduced_round) return 0;
  load_chaining(&needed, candidate->chaining_in);
  return reaches_middle(needed, candidate);
}

const sha1scope_screen sha1scope_screen_armv8 = {suspects_armv8, 1};

#ifndef SHA1SCOPE_MINIMAL
#include "arm/lanes-neon.h"

#define ISA(name) neon_##name
#define TARGET TARGET_BASELINE
#define SCREEN(name) name##_neon
#include "templates/screen-lanes.h"
#endif /* SHA1SCOPE_MINIMAL */

const sha1scope_screen *sha1scope_choose_arm(const sha1scope_code *code, size_t count) {
  if ((code->needs & SHA1SCOPE_CPU_ARMV8_SHA1) && !code->wide) return &sha1scope_screen_armv8;
#ifndef SHA1SCOPE_MINIMAL
  if (count > 1) return &sha1scope_screen_neon;
#endif /* SHA1SCOPE_MINIMAL */
  (void)count;
  return &sha1scope_screen_scalar;
}
#endif
