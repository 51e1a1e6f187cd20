/* Compression of several messages at once: two on the SHA extensions, or one per vector lane. */
#include "many/lanes.h"

#ifdef SHA1SCOPE_X64
#include "x86/lanes-avx2.h"
#include "x86/lanes-avx512.h"
#include "x86/lanes-sse2.h"
#include "x86/rounds-shani.h"

#include "templates/compress-two.h"

const sha1scope_wide_compressor sha1scope_shanix2 = {
    .width = 2,
    .against_sha = {.busy_lanes = 2, .overlap = 2048, .mean_length = 384},
    .plain = plain_two,
};

const sha1scope_wide_compressor sha1scope_sse2x4 = {
    .width = 4,
    .against_portable = {.busy_lanes = 3, .overlap = 1024},
    .against_sha = {.busy_lanes = 4, .overlap = 1024},
    .plain = sse2_plain_lanes,
};

const sha1scope_wide_compressor sha1scope_avx2x8 = {
    .width = 8,
    .against_portable = {.busy_lanes = 4, .overlap = 2048},
    .against_sha = {.busy_lanes = 8, .overlap = 10240, .mean_length = 256},
    .against_sha_if_fast = {.busy_lanes = 8, .overlap = 3072, .mean_length = 48},
    .plain = avx2_plain_lanes,
};

const sha1scope_wide_compressor sha1scope_avx512x16 = {
    .width = 16,
    .against_portable = {.busy_lanes = 4, .overlap = 2048},
    .against_sha = {.busy_lanes = 8, .overlap = 2048},
    .plain = avx512_plain_lanes,
};
#endif
