/* Compression of four messages in the lanes of NEON. */
#include "many/lanes.h"

#ifdef SHA1SCOPE_ARM64
#include "arm/lanes-neon.h"

const sha1scope_wide_compressor sha1scope_neonx4 = {
    .width = 4,
    .fewest = 3,
    .fewest_beside_sha = 4,
    .least_overlap = 1024,
    .shortest_beside_sha = 0,
    .plain = neon_plain_lanes,
};
#endif
