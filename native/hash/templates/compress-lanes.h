/* A template for SHA-1 with one message in each lane of a vector.
 *
 * The steps form a dependency chain that leaves about half of the vector units idle. During the
 * early steps, computing the schedule ahead fills them. The late steps leave them to a prefix.
 *
 * The including file defines ISA, TARGET, and the functions that many/lanes.h lists. */
#include "many/lanes.h"
#include "steps.h"

typedef struct {
  VECTOR now[5], w[80], constant;
  sha1scope_lanes *lanes;
  size_t at;
  uint32_t *hits; /* the rows of a batch */
  bool keep;
} ISA(lanes_state);

TARGET INLINE void ISA(load_lanes)(ISA(lanes_state) * s, sha1scope_lanes *lanes, bool keep) {
  s->lanes = lanes;
  s->keep = keep;
  UNROLLED for (int i = 0; i < 5; i++) s->now[i] = *(const VECTOR *)lanes->chaining[i];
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
  if (t >= 68) s->w[t] = WORD_FROM_EARLIER(s->w, t);
  VECTOR sum = s->w[t] + s->constant + now[4], c = ROL(now[1], 30);
  READY(sum);
  READY(c); /* After that, the step's function may overwrite b. */
  READY(now[1]);
  sum += STEP_FUNCTION(t, now[1], now[2], now[3]);
  READY(sum);
  now[4] = now[3];
  now[3] = now[2];
  now[2] = c;
  now[1] = now[0];
  now[0] = sum + ROL(now[1], 5);
}

/* Loads a block of each lane, and runs the early steps. */
TARGET INLINE void ISA(begin_lanes)(ISA(lanes_state) * s, size_t at, uint32_t *hits) {
  const uint8_t *blocks[LANES];
  VECTOR *w = s->w;
  s->hits = hits;
  s->at = at;
  UNROLLED for (int lane = 0; lane < LANES; lane++) blocks[lane] =
      block_of_lane(s->lanes, lane, at);
  ISA(load_columns)(blocks, 0, w);
  UNROLLED for (int t = 0; t < 16; t++) w[t] = ISA(swap_bytes)(w[t]);
  UNROLLED for (int step = 0; step < EARLY_STEPS; step++) {
    const int ahead = 68 - 16; /* Words 16 to 67 are spread evenly, one or two to a step. */
    const int due = 16 + ahead * step / EARLY_STEPS, end = 16 + ahead * (step + 1) / EARLY_STEPS;
    ISA(lanes_step)(s, step);
    UNROLLED for (int i = 0; i < 2; i++) {
      const int t = due + i;
      if (t >= end) continue;
      w[t] = WORD_FROM_EARLIER(w, t);
      READY(w[t]);
      if (KEEPS_WORD(t)) IN_ROW(hits, WORD_INDEX(t)) = w[t];
    }
  }
  /* From here on the schedule is read from memory, which frees its registers. */
  __asm__ volatile("" ::: "memory");
}

/* Runs a step after the early ones, on schedule words that it reads back from the batch. Each
 * of the last steps prefetches for one lane, where that delays no load that a step waits for. */
TARGET INLINE void ISA(late_step)(ISA(lanes_state) * s, int t) {
  UNROLLED for (int i = 0; i <= 16; i++) if (KEEPS_WORD(t - i)) s->w[t - i] =
      IN_ROW(s->hits, WORD_INDEX(t - i));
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
