/* Compression of several messages at once: two on the SHA extensions, or one in each vector lane.
 */
#include "many/lanes.h"

#ifdef SHA1SCOPE_X64
#include "x86/lanes-avx2.h"
#include "x86/lanes-avx512.h"
#include "x86/lanes-sse2.h"
#include "x86/rounds-shani.h"

TARGET_SHANI static void plain_two(sha1scope_lanes *lanes, size_t at, size_t blocks) {
  uint32_t chaining[2][5];
  rounds_state states[2];
  UNROLLED for (int lane = 0; lane < 2; lane++) {
    chaining_of_lane(lanes, lane, chaining[lane]);
    load_chaining(&states[lane], chaining[lane]);
  }
  for (; blocks > 0; blocks--, at += SHA1SCOPE_BLOCK_BYTES) {
    begin_block(&states[0], block_of_lane(lanes, 0, at), NULL, false);
    begin_block(&states[1], block_of_lane(lanes, 1, at), NULL, false);
    UNROLLED for (int n = 0; n < 20; n++) {
      four_steps(&states[0], n);
      four_steps(&states[1], n);
    }
    end_block(&states[0]);
    end_block(&states[1]);
  }
  UNROLLED for (int lane = 0; lane < 2; lane++) {
    store_chaining(&states[lane], chaining[lane]);
    start_lane(lanes, lane, chaining[lane]);
  }
}

const sha1scope_wide_compressor sha1scope_shanix2 = {
    .width = 2,
    .fewest = 2,
    .fewest_beside_sha = 2,
    .least_overlap = 2048,
    .shortest_beside_sha = 384,
    .plain = plain_two,
};

const sha1scope_wide_compressor sha1scope_sse2x4 = {
    .width = 4,
    .fewest = 3,
    .fewest_beside_sha = 4,
    .least_overlap = 1024,
    .shortest_beside_sha = 0,
    .plain = sse2_plain_lanes,
};

const sha1scope_wide_compressor sha1scope_avx2x8 = {
    .width = 8,
    .fewest = 4,
    .fewest_beside_sha = 8,
    .least_overlap = 2048,
    .shortest_beside_sha = 96,
    .plain = avx2_plain_lanes,
};

const sha1scope_wide_compressor sha1scope_avx512x16 = {
    .width = 16,
    .fewest = 4,
    .fewest_beside_sha = 8,
    .least_overlap = 2048,
    .shortest_beside_sha = 0,
    .plain = avx512_plain_lanes,
};
#endif
