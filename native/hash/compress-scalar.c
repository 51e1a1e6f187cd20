/* Compression in plain C, for any CPU. */
#include "kernel.h"
#include "steps.h"

typedef struct {
  const uint8_t *block;
  uint32_t words[80];
} scalar_schedule;

INLINE void scalar_begin_schedule(scalar_schedule *s, const uint8_t *block) { s->block = block; }

INLINE uint32_t scalar_step_input(scalar_schedule *s, int t, sha1scope_slot *slot, bool keep) {
  const uint32_t word = t < 16 ? load_big_endian(s->block + 4 * t) : WORD_FROM_EARLIER(s->words, t);
  s->words[t] = word;
  if (keep && KEEPS_WORD(t)) *(volatile uint32_t *)&slot->words[WORD_INDEX(t)] = word;
  /* Reading words back from memory is cheaper than the spills of keeping them in registers. */
  SETTLE(s->words);
  return word + STEP_CONSTANT(t);
}

#define ISA(name) scalar_##name
#define COMPRESSOR sha1scope_portable_scalar
#define TARGET TARGET_BASELINE
#include "templates/compress-portable.h"
