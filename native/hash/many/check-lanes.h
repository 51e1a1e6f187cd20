/* Compressing and checking whole blocks of several messages, by a wide kernel. */
#ifndef SHA1SCOPE_CHECK_LANES_H
#define SHA1SCOPE_CHECK_LANES_H

#include "check/candidates.h"
#include "many/lanes.h"

typedef struct lanes_check {
  sha1scope_lanes lanes;
  const sha1scope_code *code;
  /* Each lane's message, NULL if it is idle. The caller changes them between calls. */
  sha1scope_ctx *in_lane[MOST_LANES];
  /* Of the ring: how many slots are in use, which blocks survived the prefix, and whose they are.
   */
  size_t filled;
  uint64_t survivors;
  sha1scope_ctx *in_slot[RING_SLOTS + MOST_LANES];
  candidate_queue queue;
} lanes_check;

INLINE void open_lanes_check(lanes_check *check, const sha1scope_code *code, unsigned modes) {
  check->code = code;
  check->filled = check->survivors = 0;
  open_queue(&check->queue, code, modes);
}

/* Takes one or more blocks of each lane, from offset `at` on. It has done with their bytes when it
 * returns, but their verdicts and counts may wait until sha1scope_close_lanes_check. */
void sha1scope_check_lanes(lanes_check *check, size_t at, size_t blocks);

void sha1scope_close_lanes_check(lanes_check *check);

#endif
