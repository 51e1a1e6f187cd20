/* The screen in plain C: one lane. */
#include "recompress.h"

#define LANES 1
typedef uint32_t vector;

INLINE void load_columns(const uint32_t *const rows[LANES], int at, vector columns[4]) {
  UNROLLED for (int i = 0; i < 4; i++) columns[i] = rows[0][at + i];
}

INLINE unsigned equal_lanes(vector x, vector y) { return x == y; }

#define SCREEN sha1scope_screen_scalar
#define TARGET TARGET_BASELINE
#include "screen-lanes.h"
