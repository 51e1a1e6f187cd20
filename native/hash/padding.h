/* Buffering and padding, which turn a message's bytes into whole blocks.
 *
 * A context's buffer always holds the message's last block as if the message ended here, padding
 * and all, and an update writes it before it hashes anything. A vector load of bytes that were just
 * stored one by one has to wait for all earlier work; this way the stores have long landed. */
#pragma once

#include <string.h>

#include "sha1scope.h"
#include "steps.h"

#define BLOCK SHA1SCOPE_BLOCK_BYTES
#define LENGTH_AT (BLOCK - 8)
#define END_MARK 0x80

INLINE void store_length(uint8_t block[BLOCK], uint64_t bytes) {
  store_big_endian(block + LENGTH_AT, (uint32_t)(bytes >> 29));
  store_big_endian(block + LENGTH_AT + 4, (uint32_t)(bytes << 3));
}

/* Adds bytes that leave the buffer short of full. The context's length already includes them. */
INLINE void buffer_and_pad(sha1scope_ctx *ctx, size_t buffered, const uint8_t *bytes,
                           size_t count) {
  const size_t end = buffered + count;
  if (buffered < LENGTH_AT) store_length(ctx->buffer, end < LENGTH_AT ? ctx->length : 0);
  ctx->buffer[end] = END_MARK;
  if (count) memcpy(ctx->buffer + buffered, bytes, count);
}

/* Whether the padding's length field fits in the buffered block. If not, it takes one more. */
INLINE bool length_fits_buffer(const sha1scope_ctx *ctx) { return ctx->length % BLOCK < LENGTH_AT; }

/* Writes the digest and wipes the buffer, once the last block is compressed. */
INLINE void end_message(sha1scope_ctx *ctx, uint8_t digest[SHA1SCOPE_DIGEST_BYTES]) {
  memset(ctx->buffer, 0, BLOCK);
  SETTLE(ctx->buffer); /* The wipe must happen even if nobody reads the context again. */
  UNROLLED for (int i = 0; i < 5; i++) store_big_endian(digest + 4 * i, ctx->chaining[i]);
}
