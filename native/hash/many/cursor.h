/* A cursor is a lane's place in one piece: the stretches of whole blocks it has yet to hash. */
#pragma once

#include "padding.h"

typedef struct stretch {
  const uint8_t *data;
  size_t blocks;
} stretch;

typedef struct cursor {
  sha1scope_ctx *ctx;
  uint8_t *digest;
  stretch *next, *end;
  /* At most: the block that earlier bytes began, the piece's own blocks, and the padded end. */
  stretch stretches[3];
  ALIGNED(BLOCK) uint8_t begun[BLOCK];
  /* The padded end starts at the second block of these. */
  uint8_t ending[3 * BLOCK];
} cursor;

INLINE void add_stretch(cursor *cursor, const uint8_t *data, size_t blocks) {
  *cursor->end = (stretch){data, blocks};
  cursor->end += blocks > 0;
  cursor->ctx->blocks += blocks;
}

/* Adds the padded end of the message. `last` is its last 64 bytes. Copying all of them, so that
 * only those after the last whole block land in what is hashed, takes no branch on the length. */
INLINE void add_ending(cursor *cursor, const uint8_t *last) {
  const size_t count = cursor->ctx->length % BLOCK, blocks = 2 - length_fits_buffer(cursor->ctx);
  memset(cursor->ending + BLOCK, 0, BLOCK);
  memset(cursor->ending + 2 * BLOCK, 0, BLOCK);
  memcpy(cursor->ending + count, last, BLOCK);
  cursor->ending[BLOCK + count] = END_MARK;
  store_length(cursor->ending + blocks * BLOCK, cursor->ctx->length);
  add_stretch(cursor, cursor->ending + BLOCK, blocks);
}

/* Takes in the piece's bytes as sha1scope_update would, but compresses none. */
INLINE void begin_cursor(cursor *cursor, const sha1scope_piece *piece) {
  sha1scope_ctx *ctx = cursor->ctx = piece->ctx;
  const uint8_t *bytes = piece->data;
  size_t length = piece->length, buffered = ctx->length % BLOCK;
  cursor->digest = piece->digest;
  cursor->next = cursor->end = cursor->stretches;
  ctx->length += length;
  if (buffered && buffered + length >= BLOCK) {
    const size_t room = BLOCK - buffered;
    memcpy(cursor->begun, ctx->buffer, BLOCK);
    memcpy(cursor->begun + buffered, bytes, room);
    memset(ctx->buffer, 0, BLOCK);
    add_stretch(cursor, cursor->begun, 1);
    bytes += room;
    length -= room;
    buffered = 0;
  }
  add_stretch(cursor, bytes, length / BLOCK);
  if (cursor->digest && piece->length >= BLOCK) {
    add_ending(cursor, bytes + length - BLOCK);
    return;
  }
  if (piece->length) buffer_and_pad(ctx, buffered, bytes + length / BLOCK * BLOCK, length % BLOCK);
  if (!cursor->digest) return;
  memcpy(cursor->ending + BLOCK, ctx->buffer, BLOCK);
  memset(cursor->ending + 2 * BLOCK, 0, BLOCK);
  store_length(cursor->ending + 2 * BLOCK, ctx->length);
  add_stretch(cursor, cursor->ending + BLOCK, 2 - length_fits_buffer(ctx));
}

/* Notes that the first blocks of its next stretch are compressed. */
INLINE void advance_cursor(cursor *cursor, size_t blocks) {
  stretch *next = cursor->next;
  next->data += blocks * BLOCK;
  next->blocks -= blocks;
  cursor->next += next->blocks == 0;
}

INLINE bool cursor_is_done(const cursor *cursor) { return cursor->next == cursor->end; }

INLINE void end_cursor(cursor *cursor) {
  if (cursor->digest) end_message(cursor->ctx, cursor->digest);
}
