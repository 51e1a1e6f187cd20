/* From whole blocks to a verdict: a kernel's loop compresses them and runs its prefix, the tail
 * takes the survivors, and recompression runs whenever enough candidates fill its lanes. */
#include "blocks.h"

#include "recompress.h"

/* The ring must still hold the block before a chunk when the chunk is done. */
#define CHUNK_BLOCKS (RING_SLOTS - 1)

/* Candidates wait no longer than this, which bounds what safe-hash mode has to do over. */
#define SPAN_BLOCKS 4096

typedef struct candidate_queue {
  size_t count;
  const uint8_t *first_attack, *last_attack;
  sha1scope_candidate waiting[MOST_LANES];
} candidate_queue;

INLINE void open_queue(candidate_queue *queue) {
  queue->count = 0;
  queue->first_attack = queue->last_attack = NULL;
}

static void recompress_waiting(sha1scope_ctx *ctx, candidate_queue *queue) {
  const sha1scope_screen *screen = sha1scope_choose_screen(ctx->kernel->code, queue->count);
  unsigned attacks = sha1scope_find_attacks(screen, queue->waiting, queue->count,
                                            ctx->modes & SHA1SCOPE_REDUCED_ROUND);
  for (; attacks; attacks &= attacks - 1) {
    const uint8_t *block = queue->waiting[lowest_bit(attacks)].block;
    if (!queue->first_attack) queue->first_attack = block;
    ctx->attacks += block != queue->last_attack;
    queue->last_attack = block;
  }
  ctx->recompressions += queue->count;
  queue->count = 0;
}

/* Returns the first attacked block, or NULL. */
INLINE const uint8_t *close_queue(sha1scope_ctx *ctx, candidate_queue *queue) {
  if (queue->count) recompress_waiting(ctx, queue);
  return queue->first_attack;
}

/* Queues those DVs of `mask` that also pass the tail. */
INLINE void enter_tail(sha1scope_ctx *ctx, candidate_queue *queue, const sha1scope_slot *slot,
                       const uint8_t *block, const uint32_t chaining_out[5], uint32_t mask) {
  const sha1scope_code *code = ctx->kernel->code;
  const bool unfiltered = ctx->modes & SHA1SCOPE_NO_FILTER;
  ctx->tail_entries++;
  do {
    const unsigned dv = lowest_bit(mask);
    if (!unfiltered && !passes_tail(code, slot, dv)) continue;
    make_candidate(&queue->waiting[queue->count], slot, block, chaining_out, dv);
    if (++queue->count == MOST_LANES) recompress_waiting(ctx, queue);
  } while (mask &= mask - 1);
}

INLINE uint32_t prefix_mask(const sha1scope_ctx *ctx, const sha1scope_slot *slot) {
  return ctx->modes & SHA1SCOPE_NO_FILTER ? UINT32_MAX : ctx->kernel->code->prefix(slot);
}

/* What a kernel's overlapped loop does, one thing after the other. */
static size_t run_in_turn(sha1scope_ctx *ctx, const uint8_t *data, uint32_t first, uint32_t end,
                          sha1scope_slot *ring, sha1scope_survivor *survivors) {
  size_t count = 0;
  for (uint32_t block = first; block < end; block++) {
    ctx->kernel->code->compressor->keep(ctx->chaining, data + block * SHA1SCOPE_BLOCK_BYTES,
                                        &ring[block % RING_SLOTS]);
    const uint32_t mask = prefix_mask(ctx, &ring[(block - 1) % RING_SLOTS]);
    survivors[count] = (sha1scope_survivor){block - 1, mask};
    count += mask != 0;
  }
  return count;
}

/* A span with the prefix a block behind the compression, and the tail a chunk behind. */
NOINLINE static const uint8_t *check_in_chunks(sha1scope_ctx *ctx, const uint8_t *data,
                                               uint32_t blocks) {
  const sha1scope_code *code = ctx->kernel->code;
  const bool overlap = code->overlapped && !(ctx->modes & SHA1SCOPE_NO_FILTER);
  sha1scope_slot ring[RING_SLOTS];
  sha1scope_survivor survivors[CHUNK_BLOCKS];
  candidate_queue queue;
  open_queue(&queue);

  code->compressor->keep(ctx->chaining, data, &ring[0]);
  for (uint32_t first = 1, end; first < blocks; first = end) {
    end = blocks - first > CHUNK_BLOCKS ? first + CHUNK_BLOCKS : blocks;
    const size_t count = overlap
                             ? code->overlapped(ctx->chaining, data, first, end, ring, survivors)
                             : run_in_turn(ctx, data, first, end, ring, survivors);
    for (size_t i = 0; i < count; i++) {
      const uint32_t block = survivors[i].block;
      enter_tail(ctx, &queue, &ring[block % RING_SLOTS], data + block * SHA1SCOPE_BLOCK_BYTES,
                 ring[(block + 1) % RING_SLOTS].chaining_in, survivors[i].mask);
    }
  }

  const uint32_t last = blocks - 1;
  const uint32_t mask = prefix_mask(ctx, &ring[last % RING_SLOTS]);
  if (mask) {
    enter_tail(ctx, &queue, &ring[last % RING_SLOTS], data + last * SHA1SCOPE_BLOCK_BYTES,
               ctx->chaining, mask);
  }
  return close_queue(ctx, &queue);
}

/* The rest of a scanned span, from its first survivor on. Most short messages have none. */
NOINLINE static const uint8_t *check_from_survivor(sha1scope_ctx *ctx, const uint8_t *data,
                                                   uint32_t blocks, sha1scope_slot *slot,
                                                   sha1scope_survivor survivor) {
  candidate_queue queue;
  open_queue(&queue);
  do {
    const uint8_t *block = data + survivor.block * SHA1SCOPE_BLOCK_BYTES;
    enter_tail(ctx, &queue, slot, block, ctx->chaining, survivor.mask);
    data = block + SHA1SCOPE_BLOCK_BYTES;
    blocks -= survivor.block + 1;
    if (blocks == 0) break;
    survivor = ctx->kernel->code->scan(ctx->chaining, data, blocks, slot);
  } while (survivor.mask);
  return close_queue(ctx, &queue);
}

/* Hashes and checks from 1 to SPAN_BLOCKS blocks. Returns the first attacked one, or NULL. */
INLINE const uint8_t *check_span(sha1scope_ctx *ctx, const uint8_t *data, uint32_t blocks) {
  sha1scope_scan *scan = ctx->kernel->code->scan;
  if (!scan || (ctx->modes & SHA1SCOPE_NO_FILTER)) return check_in_chunks(ctx, data, blocks);
  sha1scope_slot slot;
  const sha1scope_survivor survivor = scan(ctx->chaining, data, blocks, &slot);
  return survivor.mask ? check_from_survivor(ctx, data, blocks, &slot, survivor) : NULL;
}

/* The verdict on a block comes after later blocks are hashed, but in safe-hash mode it changes
 * them. So on an attack this goes back, and stops at that block. Returns how many it took. */
static uint32_t check_span_safely(sha1scope_ctx *ctx, const uint8_t *data, uint32_t blocks) {
  const sha1scope_ctx before = *ctx;
  const uint8_t *attack = check_span(ctx, data, blocks);
  if (!attack) return blocks;
  *ctx = before;
  blocks = (uint32_t)((attack - data) / SHA1SCOPE_BLOCK_BYTES) + 1;
  check_span(ctx, data, blocks);
  defuse(ctx->kernel->code, ctx->chaining, attack);
  return blocks;
}

NOINLINE static void check_spans(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks) {
  while (blocks > 0) {
    uint32_t span = blocks < SPAN_BLOCKS ? (uint32_t)blocks : SPAN_BLOCKS;
    if (ctx->modes & SHA1SCOPE_SAFE_HASH) {
      span = check_span_safely(ctx, data, span);
    } else {
      check_span(ctx, data, span);
    }
    data += span * SHA1SCOPE_BLOCK_BYTES;
    blocks -= span;
  }
}

void sha1scope_process(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks) {
  ctx->blocks += blocks;
  if (ctx->modes == 0 && blocks <= SPAN_BLOCKS) {
    check_span(ctx, data, (uint32_t)blocks);
  } else if (ctx->modes & SHA1SCOPE_PLAIN) {
    ctx->kernel->code->compressor->plain(ctx->chaining, data, blocks);
  } else {
    check_spans(ctx, data, blocks);
  }
}
