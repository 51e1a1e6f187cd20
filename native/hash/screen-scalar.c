/* The screen in plain C: one lane. */
#include "recompress.h"

#define LANES 1
typedef uint32_t vector;

INLINE void load_columns(const uint32_t *const rows[LANES], int at, vector columns[4]) {
  UNROLLED for (int i = 0; i < 4; i++) columns[i] = rows[0][at + i];
}

#define EQUAL(x, y) (0u - ((x) == (y)))
INLINE unsigned lane_bits(vector x) { return x >> 31; }

#define SCREEN sha1scope_screen_scalar
#define TARGET TARGET_BASELINE
#include "screen-lanes.h"
