/* The screen on the x86 SHA extensions, for when there are too few candidates to fill lanes.
 *
 * These instructions only run forwards. So it runs the partner from the middle to the end, which
 * tells what chaining input an attack would need, and then from that input forwards to the middle.
 * Only if the input was the right one does it arrive at the state that it started from. */
#include "recompress/recompress.h"

#ifdef SHA1SCOPE_X64
#include "x86/rounds-shani.h"

TARGET_SHANI INLINE __m128i load4(const uint32_t *words) {
  return _mm_load_si128((const __m128i *)words);
}

/* Whether the partner gets from the chaining value in `s` to the candidate's a, b, c and d. */
TARGET_SHANI INLINE bool reaches_middle(rounds_state s, const sha1scope_candidate *candidate) {
  begin_block(&s, candidate->block, NULL, false);
  UNROLLED for (int i = 0; i < 4; i++) {
    s.words[i] =
        _mm_xor_si128(s.words[i], load4(sha1scope_dvs[candidate->dv].message + 12 - 4 * i));
  }
  FIRST_ROUNDS(&s, MIDDLE / 4);
  return _mm_movemask_epi8(_mm_cmpeq_epi32(s.abcd, load4(candidate->dcba))) == 0xffff;
}

TARGET_SHANI static unsigned suspects_shani(const sha1scope_candidate *candidate, size_t count,
                                            bool reduced_round) {
  (void)count;
  __m128i w[20];
  UNROLLED for (int n = 13; n < 20; n++) {
    w[n] = n < 17 ? load4(&candidate->window[WORD_INDEX(4 * n + 3)])
                  : next_words(w[n - 4], w[n - 3], w[n - 2], w[n - 1]);
  }
  rounds_state end, needed;
  end.abcd = load4(candidate->dcba);
  end.earlier = _mm_slli_si128(_mm_cvtsi32_si128((int)ROL(candidate->e, 2)), 12);
  UNROLLED for (int n = MIDDLE / 4; n < 20; n++) run_round(&end, w[n], n);

  load_chaining(&needed, candidate->chaining_out);
  needed.abcd = _mm_sub_epi32(needed.abcd, end.abcd);
  needed.e_in = _mm_sub_epi32(needed.e_in, _mm_sha1nexte_epu32(end.earlier, _mm_setzero_si128()));
  if (reaches_middle(needed, candidate)) return 1;
  if (!reduced_round) return 0;
  load_chaining(&needed, candidate->chaining_in);
  return reaches_middle(needed, candidate);
}

const sha1scope_screen sha1scope_screen_shani = {suspects_shani, 1};
#endif
