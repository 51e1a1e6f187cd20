#ifndef SHA1SCOPE_BLOCKS_H
#define SHA1SCOPE_BLOCKS_H

#include "kernel.h"

/* Compresses and checks whole blocks, as the context's modes say, and updates its counters. */
void sha1scope_process(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks);

/* Safe-hash mode compresses an attacked block twice more, so that colliding files part ways. */
INLINE void defuse(const sha1scope_code *code, uint32_t chaining[5], const uint8_t *block) {
  code->compressor->plain(chaining, block, 1);
  code->compressor->plain(chaining, block, 1);
}

#endif
