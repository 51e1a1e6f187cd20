/* A template for SHA-1 with one message in each lane of a vector.
 *
 * The steps form a dependency chain that leaves about half of the vector units idle. During the
 * early steps, computing the schedule ahead fills them. The late steps leave them to a prefix.
 *
 * The including file defines ISA, TARGET, and the functions that many/lanes.h lists. If it has only
 * sixteen registers, it also defines FEW_REGISTERS as 1. The schedule does not fit in those, and a
 * compiler that tries spends a tenth of its instructions on moving words in and out. So each word
 * is then stored once, and only the latest three are also kept in registers. */
#include "many/lanes.h"
#include "steps.h"

#ifndef FEW_REGISTERS
#define FEW_REGISTERS 0
#endif

typedef struct {
  VECTOR now[5], w[80], constant;
  sha1scope_lanes *lanes;
  size_t at;
  uint32_t *hits; /* the rows of a batch */
  bool keep;
} ISA(lanes_state);

/* The word at this address, in every lane. AVX2 and AVX-512 do that in one load, which is in
 * assembly because gcc would go through an integer register. */
TARGET INLINE VECTOR ISA(broadcast)(const uint32_t *word) {
  VECTOR words = (VECTOR){0} + *word;
#ifdef SHA1SCOPE_X64
  if (sizeof words > 16) __asm__ volatile("vpbroadcastd %1, %0" : "=v"(words) : "m"(*word));
#endif
  return words;
}

TARGET INLINE void ISA(load_lanes)(ISA(lanes_state) * s, sha1scope_lanes *lanes, bool keep) {
  s->lanes = lanes;
  s->keep = keep;
  UNROLLED for (int i = 0; i < 5; i++) s->now[i] = *(const VECTOR *)lanes->chaining[i];
}

/* Where schedule word t is stored. Only FEW_REGISTERS stores those that a batch does not keep. */
TARGET INLINE VECTOR *ISA(home)(ISA(lanes_state) * s, int t) {
  return KEEPS_WORD(t) ? &IN_ROW(s->hits, WORD_INDEX(t)) : (VECTOR *)s->lanes->other_words + t % 32;
}

TARGET INLINE void ISA(set_word)(ISA(lanes_state) * s, int t, VECTOR word) {
  s->w[t] = word;
  if (FEW_REGISTERS ? t < 77 : KEEPS_WORD(t)) *ISA(home)(s, t) = word;
#if FEW_REGISTERS
  if (t < 77) SETTLE(*ISA(home)(s, t));
#endif
}

TARGET INLINE void ISA(next_word)(ISA(lanes_state) * s, int t) {
  UNROLLED for (int i = 4; FEW_REGISTERS && i <= 16; i++) s->w[t - i] = *ISA(home)(s, t - i);
  VECTOR word = WORD_FROM_EARLIER(s->w, t);
  if (!FEW_REGISTERS && t < 68) READY(word);
  ISA(set_word)(s, t, word);
}

/* Runs step t, and stores the state that recompression will need. */
TARGET INLINE void ISA(lanes_step)(ISA(lanes_state) * s, int t) {
  static const uint32_t constants[4] = {STEP_CONSTANT(0), STEP_CONSTANT(20), STEP_CONSTANT(40),
                                        STEP_CONSTANT(60)};
  VECTOR *now = s->now;
  if (t % 8 == 0) BRANCH_TARGET();
  if (t % 20 == 0) s->constant = ISA(broadcast)(&constants[t / 20]);
  if (s->keep && t == MIDDLE - 4)
    IN_ROW(s->hits, ROW(slot.states[STATE_INDEX(MIDDLE - 4)][3])) = now[0];
  if (s->keep && t == MIDDLE) {
    UNROLLED for (int i = 0; i < 4; i++)
        IN_ROW(s->hits, ROW(slot.states[STATE_INDEX(MIDDLE)]) + 3 - i) = now[i];
  }
  if (t >= 68) ISA(next_word)(s, t);
  const VECTOR word = FEW_REGISTERS && t < 68 ? *ISA(home)(s, t) : s->w[t];
  STEP_FORWARDS(VECTOR, now, t, word + s->constant);
}

/* Loads a block of each lane, and runs the early steps. */
TARGET INLINE void ISA(begin_lanes)(ISA(lanes_state) * s, size_t at, uint32_t *hits) {
  /* With few registers, each of the first steps loads four words, and the schedule follows them. */
  const int loading = FEW_REGISTERS ? 4 : 0;
  const uint8_t *blocks[LANES];
  VECTOR words[16];
  s->hits = hits;
  s->at = at;
  UNROLLED for (int lane = 0; lane < LANES; lane++) blocks[lane] =
      block_of_lane(s->lanes, lane, at);
  if (!FEW_REGISTERS) {
    UNROLLED for (int t = 0; t < 16; t += COLUMNS) ISA(load_columns)(blocks, 4 * t, words + t);
    UNROLLED for (int t = 0; t < 16; t++) ISA(set_word)(s, t, ISA(swap_bytes)(words[t]));
  }
  UNROLLED for (int step = 0; step < EARLY_STEPS; step++) {
    if (step < loading) {
      ISA(load_columns)(blocks, 16 * step, words);
      UNROLLED for (int i = 0; i < 4; i++)
          ISA(set_word)(s, 4 * step + i, ISA(swap_bytes)(words[i]));
    }
    ISA(lanes_step)(s, step);
    /* Words 16 to 67 are spread evenly, one or two to a step. */
    const int ahead = 68 - 16, steps = EARLY_STEPS - loading, nth = step - loading;
    const int due = 16 + ahead * nth / steps, end = 16 + ahead * (nth + 1) / steps;
    UNROLLED for (int i = 0; i < 2; i++) if (nth >= 0 && due + i < end) ISA(next_word)(s, due + i);
  }
  /* From here on the schedule is read from memory, which frees its registers. */
  __asm__ volatile("" ::: "memory");
}

/* Runs a step after the early ones, on schedule words that it reads back from the batch. Each
 * of the last steps prefetches for one lane, where that delays no load that a step waits for. */
TARGET INLINE void ISA(late_step)(ISA(lanes_state) * s, int t) {
  UNROLLED for (int i = 0; i <= 16; i++) if (KEEPS_WORD(t - i)) s->w[t - i] = *ISA(home)(s, t - i);
  if (t >= 80 - LANES) PREFETCH(block_of_lane(s->lanes, 79 - t, s->at), 4 * SHA1SCOPE_BLOCK_BYTES);
  ISA(lanes_step)(s, t);
}

TARGET INLINE void ISA(end_lanes)(ISA(lanes_state) * s) {
  UNROLLED for (int i = 0; i < 5; i++) {
    s->now[i] = *(VECTOR *)s->lanes->chaining[i] += s->now[i];
    if (s->keep) IN_ROW(s->hits, ROW(chaining_out) + i) = s->now[i];
  }
}

TARGET __attribute__((unused)) static inline void ISA(plain_lanes)(sha1scope_lanes *lanes,
                                                                   size_t at, size_t blocks) {
  ISA(lanes_state) state;
  ISA(load_lanes)(&state, lanes, false);
  for (; blocks > 0; blocks--, at += SHA1SCOPE_BLOCK_BYTES) {
    ISA(begin_lanes)(&state, at, lanes->batches[0].slots.rows);
    UNROLLED for (int t = EARLY_STEPS; t < 80; t++) ISA(late_step)(&state, t);
    ISA(end_lanes)(&state);
  }
}

#include "templates/planes-lanes.h"

#undef ISA
#undef TARGET
#undef FEW_REGISTERS
