/* The screen in plain C, as a vector of one lane. */
#include "recompress/recompress.h"

typedef uint32_t scalar_vector;

INLINE void scalar_load_columns(const uint8_t *const rows[1], size_t at, uint32_t columns[16]) {
  memcpy(columns, rows[0] + at, 16 * sizeof *columns);
}

INLINE unsigned scalar_equal_lanes(uint32_t x, uint32_t y) { return x == y; }

#define ISA(name) scalar_##name
#define TARGET TARGET_BASELINE
#define SCREEN(name) name##_scalar
#include "templates/screen-lanes.h"

const sha1scope_screen *sha1scope_choose_scalar(const sha1scope_code *code, size_t count) {
  (void)code;
  (void)count;
  return &sha1scope_screen_scalar;
}
