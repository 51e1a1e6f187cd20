/* Compression of several messages at once: two on the SHA instructions, or four in NEON. */
#include "many/lanes.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/lanes-neon.h"
#include "arm/rounds-armv8.h"

#include "templates/compress-two.h"

const sha1scope_wide_compressor sha1scope_armv8x2 = {
    .width = 2,
    .against_sha = {.busy_lanes = 2, .overlap = 2048, .mean_length = 384},
    .plain = plain_two,
};

const sha1scope_wide_compressor sha1scope_neonx4 = {
    .width = 4,
    .against_portable = {.busy_lanes = 3, .overlap = 1024},
    .against_sha = {.busy_lanes = 4, .overlap = 1024},
    .plain = neon_plain_lanes,
};
#endif
