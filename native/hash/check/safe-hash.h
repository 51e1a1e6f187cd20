/* Safe-hash mode compresses an attacked block twice more, so that colliding files get different
 * digests. The verdict comes after later blocks are hashed, so the check then has to go back. */
#pragma once

#include "kernel.h"

INLINE void defuse(const sha1scope_code *code, uint32_t chaining[5], const uint8_t *block) {
  code->compressor->plain(chaining, block, 1);
  code->compressor->plain(chaining, block, 1);
}

/* All that checking blocks changes in a context, so that it can be undone. */
typedef struct undo_point {
  uint32_t chaining[5];
  uint64_t tail_entries, recompressions, attacks;
} undo_point;

INLINE undo_point undo_point_at(const sha1scope_ctx *ctx, const uint32_t chaining[5]) {
  return (undo_point){{chaining[0], chaining[1], chaining[2], chaining[3], chaining[4]},
                      ctx->tail_entries,
                      ctx->recompressions,
                      ctx->attacks};
}

INLINE void go_back(sha1scope_ctx *ctx, const undo_point *to) {
  for (int i = 0; i < 5; i++) ctx->chaining[i] = to->chaining[i];
  ctx->tail_entries = to->tail_entries;
  ctx->recompressions = to->recompressions;
  ctx->attacks = to->attacks;
}
