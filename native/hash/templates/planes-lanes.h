/* The part of compress-lanes.h that a bit-sliced prefix uses. A *plane* is one bit position of 32
 * schedule words, gathered into one word: its bit n comes from word 35 + n. Each lane has its own.
 */
typedef struct {
  VECTOR bottom[8], top[8];
} ISA(schedule_planes);

/* One stage of the transposition: swaps the upper `size` bits of each 2 * `size` in one row for the
 * lower ones in another. `low` is a mask of the lower bits. */
TARGET INLINE void ISA(swap_squares)(VECTOR rows[8], int row, int size, VECTOR low) {
  const VECTOR first = rows[row], second = rows[row + size];
#if FEW_REGISTERS /* Those ISAs also lack an instruction that chooses bits. */
  const VECTOR differing = ((first >> size) ^ second) & low;
  rows[row] = first ^ (differing << size);
  rows[row + size] = second ^ differing;
#else
  rows[row] = CHOOSE(low, first, second << size);
  rows[row + size] = CHOOSE(low, first >> size, second);
#endif
}

/* Transposes schedule words 35 to 66 into planes. Conditions touch only bits 0 to 7 and 28 to 30,
 * so row n first gathers the bottom or top byte of the words n, n + 8, n + 16 and n + 24 after
 * word 35. That leaves 8-by-8 matrices of bits, which swaps of ever smaller squares transpose. The
 * compiler drops the work for planes that a prefix does not read.
 *
 * To keep the vector units busy, the first 18 late steps of SHA-1 run in between. */
TARGET INLINE void ISA(gather_planes)(ISA(lanes_state) * state, ISA(schedule_planes) * planes) {
  VECTOR *bottom = planes->bottom, *top = planes->top;
  const VECTOR fours = EVERY_LANE(0x0f0f0f0f);
  UNROLLED for (int n = 0; n < 4; n++) {
    UNROLLED for (int half = 0; half < 2; half++) {
      VECTOR words[4];
      const int row = n + 4 * half;
      UNROLLED for (int i = 0; i < 4; i++) {
        words[i] = IN_ROW(state->hits, WORD_INDEX(35 + row + 8 * i));
        READY(words[i]);
      }
      ISA(gather_ends)(words, &bottom[row], &top[row]);
      READY(top[row]);
      STEP(EARLY_STEPS + 3 * n + half, bottom[row]);
    }
    ISA(swap_squares)(bottom, n, 4, fours);
    ISA(swap_squares)(top, n, 4, fours);
    READY(top[n + 4]);
    READY(bottom[n + 4]);
    STEP(EARLY_STEPS + 3 * n + 2, bottom[n]);
  }
  const VECTOR twos = EVERY_LANE(0x33333333), ones = EVERY_LANE(0x55555555);
  UNROLLED for (int quarter = 0; quarter < 3; quarter++) {
    VECTOR *rows = quarter < 2 ? bottom + 4 * quarter : top + 4;
    UNROLLED for (int size = 2; size >= 1; size--) {
      ISA(swap_squares)(rows, 0, size, size == 2 ? twos : ones);
      ISA(swap_squares)(rows, 3 - size, size, size == 2 ? twos : ones);
      READY(rows[1]);
      READY(rows[2]);
      STEP(EARLY_STEPS + 12 + 2 * quarter + 2 - size, rows[0]);
    }
  }
}

TARGET INLINE VECTOR ISA(plane)(const ISA(schedule_planes) * planes, int bit) {
  return bit < 8 ? planes->bottom[bit] : planes->top[bit % 8];
}

/* Stores the DVs that are alive, as the two halves of a hit's `families`. Returns the lanes that
 * have any. */
TARGET INLINE unsigned ISA(keep_families)(uint32_t *hits, VECTOR low, VECTOR high) {
  IN_ROW(hits, ROW(families)) = low;
  IN_ROW(hits, ROW(families) + 1) = high;
  return ISA(equal_lanes)(low | high, (VECTOR){0}) ^ ((1u << LANES) - 1);
}
