/* A template that follows loop-fused.h on x86. The loop is compiled with and without sha1msg2, and
 * the CPU's features select one. They are read straight from dispatch.c's variable, since a
 * function call would cost a short message 1%. */
#include <stdatomic.h>

extern atomic_uint sha1scope_known_features;

TARGET NOINLINE static sha1scope_hit *NAMED(without_sha1msg2)(uint32_t chaining[5],
                                                              const uint8_t *block,
                                                              const uint8_t *end,
                                                              sha1scope_hit hits[MOST_HITS]) {
  rounds_state state;
  load_chaining(&state, chaining);
  state.avoids_sha1msg2 = true;
  return NAMED(loop)(state, chaining, block, end, hits);
}

TARGET static sha1scope_hit *NAMED(fused)(uint32_t chaining[5], const uint8_t *block,
                                          const uint8_t *end, sha1scope_hit hits[MOST_HITS]) {
  const unsigned features = atomic_load_explicit(&sha1scope_known_features, memory_order_relaxed);
  if (!(features & SHA1SCOPE_CPU_FAST_SHA1MSG2))
    return NAMED(without_sha1msg2)(chaining, block, end, hits);
  rounds_state state;
  load_chaining(&state, chaining);
  return NAMED(loop)(state, chaining, block, end, hits);
}
