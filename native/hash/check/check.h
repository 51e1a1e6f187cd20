/* Compressing and checking whole blocks of one message, by whichever loop the kernel has. */
#pragma once

#include "kernel.h"

/* The most blocks that check-chunks.c hashes before their verdicts are in. This bounds what
 * safe-hash mode has to hash again for each attack. */
#define SPAN_BLOCKS 4096

/* Compresses and checks blocks with any code for one message, in any mode. */
void sha1scope_check_in_chunks(sha1scope_ctx *ctx, const sha1scope_code *code, const uint8_t *data,
                               size_t blocks);

/* Runs the tail on a fused loop's first hits, and then checks the blocks that the loop left. */
void sha1scope_check_hits(sha1scope_ctx *ctx, const sha1scope_code *code, const uint8_t *data,
                          size_t blocks, sha1scope_hit hits[MOST_HITS],
                          const sha1scope_hit *hits_end);

/* Checks one or more blocks. It is inline, since 10 instructions cost a 64-byte message 1%. */
INLINE void check_blocks(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks) {
  const sha1scope_code *code = ctx->kernel->code;
  if (!code->fused) code = code_for_one(ctx->kernel);
  if (code->fused && !(ctx->modes & (SHA1SCOPE_PLAIN | SLOW_MODES))) {
    sha1scope_hit hits[MOST_HITS];
    const sha1scope_hit *hits_end =
        code->fused(ctx->chaining, data, data + blocks * SHA1SCOPE_BLOCK_BYTES, hits);
    if (hits_end != hits) sha1scope_check_hits(ctx, code, data, blocks, hits, hits_end);
  } else if (ctx->modes & SHA1SCOPE_PLAIN) {
    code->compressor->plain(ctx->chaining, data, blocks);
  } else {
    sha1scope_check_in_chunks(ctx, code, data, blocks);
  }
}
