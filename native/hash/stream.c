/* Buffering and padding: from bytes in any pieces to whole blocks. */
#include <string.h>

#include "blocks.h"
#include "steps.h"

#define BLOCK SHA1SCOPE_BLOCK_BYTES

void sha1scope_init(sha1scope_ctx *ctx, const sha1scope_kernel *kernel, unsigned modes) {
  static const uint32_t initial[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  ctx->kernel = kernel ? kernel : sha1scope_kernel_default();
  ctx->length = ctx->blocks = ctx->tail_entries = ctx->recompressions = ctx->attacks = 0;
  memcpy(ctx->chaining, initial, sizeof initial);
  ctx->modes = modes;
  memset(ctx->buffer, 0, BLOCK);
}

/* Past the buffered input the buffer is always zero, so padding is nearly in place. */
static void process_buffer(sha1scope_ctx *ctx) {
  sha1scope_process(ctx, ctx->buffer, 1);
  memset(ctx->buffer, 0, BLOCK);
}

void sha1scope_update(sha1scope_ctx *ctx, const void *data, size_t length) {
  if (length == 0) return;
  const uint8_t *bytes = data;
  const size_t buffered = ctx->length % BLOCK;
  ctx->length += length;
  if (buffered) {
    const size_t taken = length < BLOCK - buffered ? length : BLOCK - buffered;
    memcpy(ctx->buffer + buffered, bytes, taken);
    if (buffered + taken < BLOCK) return;
    process_buffer(ctx);
    bytes += taken;
    length -= taken;
  }
  const size_t rest = length % BLOCK;
  if (length >= BLOCK) sha1scope_process(ctx, bytes, length / BLOCK);
  if (rest) memcpy(ctx->buffer, bytes + length - rest, rest);
}

bool sha1scope_final(sha1scope_ctx *ctx, uint8_t digest[SHA1SCOPE_DIGEST_BYTES]) {
  const size_t buffered = ctx->length % BLOCK;
  const uint64_t bits = ctx->length * 8;
  ctx->buffer[buffered] = 0x80;
  if (buffered >= BLOCK - 8) process_buffer(ctx);
  store_big_endian(ctx->buffer + BLOCK - 8, (uint32_t)(bits >> 32));
  store_big_endian(ctx->buffer + BLOCK - 4, (uint32_t)bits);
  process_buffer(ctx);
  SETTLE(ctx->buffer); /* The wipe must happen even if nobody reads the context again. */
  for (int i = 0; i < 5; i++) store_big_endian(digest + 4 * i, ctx->chaining[i]);
  return ctx->attacks > 0;
}
