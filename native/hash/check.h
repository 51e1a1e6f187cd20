/* Compressing and checking whole blocks, by whichever loop the kernel has. */
#ifndef SHA1SCOPE_CHECK_H
#define SHA1SCOPE_CHECK_H

#include "kernel.h"

/* Works for every kernel in every mode. */
void sha1scope_check_in_chunks(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks);

/* Finishes what a kernel's scan began, if that had hits. Most short messages have none. */
void sha1scope_check_hits(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks,
                          sha1scope_hit hits[MOST_HITS], const sha1scope_hit *hits_end);

/* For a kernel that has scan_both, in the default mode. */
void sha1scope_check_both(sha1scope_ctx *const ctx[2], sha1scope_track tracks[2], size_t blocks);

/* Takes one or more blocks. Inline, because on a 64-byte message every 10 instructions cost 1%. */
INLINE void process_blocks(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks) {
  const sha1scope_code *code = ctx->kernel->code;
  ctx->blocks += blocks;
  if (code->scan && !(ctx->modes & ~(uint32_t)SHA1SCOPE_SAFE_HASH)) {
    sha1scope_hit hits[MOST_HITS];
    const sha1scope_hit *hits_end =
        code->scan(ctx->chaining, data, data + blocks * SHA1SCOPE_BLOCK_BYTES, hits);
    if (hits_end != hits) sha1scope_check_hits(ctx, data, blocks, hits, hits_end);
  } else if (ctx->modes & SHA1SCOPE_PLAIN) {
    code->compressor->plain(ctx->chaining, data, blocks);
  } else {
    sha1scope_check_in_chunks(ctx, data, blocks);
  }
}

/* Safe-hash mode compresses an attacked block twice more, so that colliding files part ways. The
 * verdict comes after later blocks are hashed, so the check then has to go back. */
INLINE void defuse(const sha1scope_code *code, uint32_t chaining[5], const uint8_t *block) {
  code->compressor->plain(chaining, block, 1);
  code->compressor->plain(chaining, block, 1);
}

/* What checking blocks changes in a context. */
typedef struct checkpoint {
  uint32_t chaining[5];
  uint64_t tail_entries, recompressions, attacks;
} checkpoint;

INLINE checkpoint checkpoint_at(const sha1scope_ctx *ctx, const uint32_t chaining[5]) {
  return (checkpoint){{chaining[0], chaining[1], chaining[2], chaining[3], chaining[4]},
                      ctx->tail_entries,
                      ctx->recompressions,
                      ctx->attacks};
}

INLINE void go_back(sha1scope_ctx *ctx, const checkpoint *to) {
  for (int i = 0; i < 5; i++) ctx->chaining[i] = to->chaining[i];
  ctx->tail_entries = to->tail_entries;
  ctx->recompressions = to->recompressions;
  ctx->attacks = to->attacks;
}

#endif
