/* Compression of several messages at once: two on the SHA extensions, or one in each vector lane.
 */
#include "many/lanes.h"

#ifdef SHA1SCOPE_X64
#include "x86/lanes-avx2.h"
#include "x86/lanes-avx512.h"
#include "x86/lanes-sse2.h"
#include "x86/rounds-shani.h"

#define TARGET TARGET_SHANI
#include "templates/compress-two.h"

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
