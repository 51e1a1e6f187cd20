#include "many/backlog.h"

#include "padding.h"

#define SIZE_CLASSES 256

/* Groups pieces by their number of blocks, padding included; class 0 has the longest. Up to 32
 * blocks each number has a class, and from there on each doubling has 16. */
static unsigned size_class(const sha1scope_piece *piece) {
  const size_t blocks = (piece->length + BLOCK - LENGTH_AT) / SHA1SCOPE_BLOCK_BYTES;
  const unsigned dropped_bits = highest_bit(blocks | 16) - 4;
  const size_t rank = 16 * dropped_bits + (blocks >> dropped_bits);
  return rank < SIZE_CLASSES ? SIZE_CLASSES - 1 - (unsigned)rank : 0;
}

/* A counting sort by size class. */
void sha1scope_sort_backlog(backlog *backlog) {
  const sha1scope_piece *window = backlog->window = backlog->unsorted;
  const size_t left = (size_t)(backlog->end - window);
  const size_t count = left < BACKLOG_WINDOW ? left : BACKLOG_WINDOW;
  uint8_t classes[BACKLOG_WINDOW];
  uint16_t starts[SIZE_CLASSES + 1] = {0};
  unsigned first = SIZE_CLASSES, last = 0;
  for (size_t i = 0; i < count; i++) {
    const unsigned own = classes[i] = (uint8_t)size_class(&window[i]);
    starts[own + 1]++;
    first = own < first ? own : first;
    last = own > last ? own : last;
  }
  for (unsigned i = first; i < last; i++) starts[i + 1] += starts[i];
  for (size_t i = 0; i < count; i++) backlog->order[starts[classes[i]]++] = (uint16_t)i;
  backlog->unsorted += count;
  backlog->taken = 0;
  backlog->sorted = count;
}
