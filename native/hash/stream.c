/* One message: init, update and final. */
#include "check/check.h"
#include "padding.h"

NOINLINE static void take_default_kernel(sha1scope_ctx *ctx) {
  ctx->kernel = sha1scope_kernel_default();
}

void sha1scope_init(sha1scope_ctx *ctx, const sha1scope_kernel *kernel, unsigned modes) {
  static const uint32_t initial[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  ctx->kernel = kernel;
  ctx->length = ctx->blocks = ctx->tail_entries = ctx->recompressions = ctx->attacks = 0;
  memcpy(ctx->chaining, initial, sizeof initial);
  ctx->modes = modes;
  memset(ctx->buffer, 0, BLOCK);
  ctx->buffer[0] = END_MARK;
  if (!kernel) take_default_kernel(ctx);
}

INLINE void process_blocks(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks) {
  ctx->blocks += blocks;
  check_blocks(ctx, data, blocks);
}

INLINE void update_from_boundary(sha1scope_ctx *ctx, const uint8_t *bytes, size_t length) {
  buffer_and_pad(ctx, 0, bytes + length / BLOCK * BLOCK, length % BLOCK);
  if (length >= BLOCK) process_blocks(ctx, bytes, length / BLOCK);
}

NOINLINE static void update_within_block(sha1scope_ctx *ctx, size_t buffered, const uint8_t *bytes,
                                         size_t length) {
  const size_t room = BLOCK - buffered;
  if (length < room) {
    buffer_and_pad(ctx, buffered, bytes, length);
    return;
  }
  memcpy(ctx->buffer + buffered, bytes, room);
  process_blocks(ctx, ctx->buffer, 1);
  memset(ctx->buffer, 0, BLOCK);
  update_from_boundary(ctx, bytes + room, length - room);
}

void sha1scope_update(sha1scope_ctx *ctx, const void *data, size_t length) {
  if (length == 0) return;
  const size_t buffered = ctx->length % BLOCK;
  ctx->length += length;
  if (buffered) {
    update_within_block(ctx, buffered, data, length);
  } else {
    update_from_boundary(ctx, data, length);
  }
}

/* For a last block that has no room for the length. */
NOINLINE static void end_in_two_blocks(sha1scope_ctx *ctx) {
  uint8_t only_length[BLOCK] = {0};
  store_length(only_length, ctx->length);
  process_blocks(ctx, ctx->buffer, 1);
  process_blocks(ctx, only_length, 1);
}

bool sha1scope_final(sha1scope_ctx *ctx, uint8_t digest[SHA1SCOPE_DIGEST_BYTES]) {
  if (length_fits_buffer(ctx)) {
    process_blocks(ctx, ctx->buffer, 1);
  } else {
    end_in_two_blocks(ctx);
  }
  end_message(ctx, digest);
  return ctx->attacks > 0;
}
