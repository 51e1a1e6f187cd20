/* Compression of several messages at once: two on the SHA instructions, or four in NEON. */
#include "many/lanes.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/lanes-neon.h"
#include "arm/rounds-armv8.h"

#define TARGET TARGET_ARMV8
#include "templates/compress-two.h"

const sha1scope_wide_compressor sha1scope_armv8x2 = {
    .width = 2,
    .fewest = 2,
    .fewest_beside_sha = 2,
    .least_overlap = 2048,
    .shortest_beside_sha = 384,
    .plain = plain_two,
};

const sha1scope_wide_compressor sha1scope_neonx4 = {
    .width = 4,
    .fewest = 3,
    .fewest_beside_sha = 4,
    .least_overlap = 1024,
    .shortest_beside_sha = 0,
    .plain = neon_plain_lanes,
};
#endif
