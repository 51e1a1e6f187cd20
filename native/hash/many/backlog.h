/* The pieces of a call that wait for a lane. The longest go first, so that all lanes run out at
 * about the same time. */
#pragma once

#include "kernel.h"

/* Pieces are sorted this many at a time. */
#define BACKLOG_WINDOW 1024

typedef struct backlog {
  const sha1scope_piece *window, *unsorted, *end;
  size_t taken, sorted;
  uint16_t order[BACKLOG_WINDOW];
} backlog;

/* Moves the window on to the next unsorted pieces. */
void sha1scope_sort_backlog(backlog *backlog);

INLINE void open_backlog(backlog *backlog, const sha1scope_piece pieces[], size_t count) {
  backlog->unsorted = pieces;
  backlog->end = pieces + count;
  backlog->taken = backlog->sorted = 0;
}

/* Prefetches a piece's context, first blocks and last blocks: what its lane will read before the
 * kernel's own prefetching has caught up. */
INLINE void prefetch_piece(const sha1scope_piece *piece) {
  UNROLLED for (size_t at = 0; at < 128; at += 64) PREFETCH(piece->ctx, at);
  UNROLLED for (size_t at = 0; at < 256; at += 64) PREFETCH(piece->data, at);
  UNROLLED for (size_t at = 0; at < 128; at += 64) PREFETCH(piece->data, piece->length - at);
}

/* The longest piece left in the window, or NULL when the call has no more. */
INLINE const sha1scope_piece *take_piece(backlog *backlog) {
  if (backlog->taken == backlog->sorted) {
    if (backlog->unsorted == backlog->end) return NULL;
    sha1scope_sort_backlog(backlog);
  }
  if (backlog->taken + MOST_LANES < backlog->sorted) {
    prefetch_piece(&backlog->window[backlog->order[backlog->taken + MOST_LANES]]);
  }
  return &backlog->window[backlog->order[backlog->taken++]];
}
