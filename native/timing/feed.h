/* The loops that are timed. They call the core just as a user would, so what is timed is what
 * ships. They are C, since the WebAssembly core has them too. */
#pragma once

#include "hash/sha1scope.h"

#ifdef __cplusplus
extern "C" {
#endif

/* This build of the core is called through pointers too, so that it has no edge over another. */
typedef struct feed_core {
  void (*init)(sha1scope_ctx *, const sha1scope_kernel *, unsigned);
  void (*update)(sha1scope_ctx *, const void *, size_t);
  bool (*finish)(sha1scope_ctx *, uint8_t *);
  void (*update_many)(const sha1scope_piece *, size_t, sha1scope_scratch *);
} feed_core;

#define FEED_OWN_CORE \
  { sha1scope_init, sha1scope_update, sha1scope_final, sha1scope_update_many }

/* How a kernel gets its messages. */
typedef enum feed_style {
  FEED_IN_TURN,
  FEED_WHOLE, /* many at once, as from hashMany */
  FEED_PACED  /* a piece of each of a few, as from the reader: see hash/pacing.h */
} feed_style;

/* Messages laid end to end, and what to hash them with. */
typedef struct feed_order {
  feed_core core;
  const sha1scope_kernel *kernel;
  unsigned modes;
  feed_style style;
  const uint8_t *data;
  const uint32_t *lengths;
  size_t count;
} feed_order;

typedef struct feed_tally {
  uint64_t blocks, tail_entries, recompressions;
  uint64_t attacked; /* messages */
  uint8_t last_digest[SHA1SCOPE_DIGEST_BYTES];
} feed_tally;

/* How many whole messages a kernel gets in one call. */
#define FEED_BATCH 256

typedef struct feed_message {
  sha1scope_ctx ctx;
  const uint8_t *rest;
  size_t left;
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  bool in_use;
} feed_message;

/* The working memory of feed_messages. It must be zeroed before its first use, and is reusable. */
typedef struct feed_memory {
  sha1scope_scratch scratch;
  feed_message messages[FEED_BATCH];
  sha1scope_piece pieces[FEED_BATCH];
} feed_memory;

/* Hashes each message once, from init to final. */
void feed_messages(const feed_order *order, feed_memory *memory, feed_tally *tally);

#ifdef __cplusplus
}
#endif
