/* Compression in plain C, for any CPU. */
#include "kernel.h"
#include "steps.h"

typedef struct schedule {
  const uint8_t *block;
  uint32_t words[80];
} schedule;

INLINE void begin_schedule(schedule *s, const uint8_t *block) { s->block = block; }

INLINE uint32_t step_input(schedule *s, int t, sha1scope_slot *slot, bool keep) {
  const uint32_t word = t < 16 ? load_big_endian(s->block + 4 * t) : WORD_FROM_EARLIER(s->words, t);
  s->words[t] = word;
  if (keep && KEEPS_WORD(t)) *(volatile uint32_t *)&slot->words[WORD_INDEX(t)] = word;
  /* Reading a word back from memory is cheaper than the spills of trying to keep it in a register.
   */
  SETTLE(s->words);
  return word + STEP_CONSTANT(t);
}

#define COMPRESSOR sha1scope_portable_scalar
#define TARGET TARGET_BASELINE
#include "compress-portable.h"
