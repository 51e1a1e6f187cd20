/* sha1scope_update_many: keeps the lanes of a wide kernel full, and hands the messages that cannot
 * fill them to narrower code.
 *
 * All lanes advance together, a block at a time, so time is counted in blocks. A lane is *due* when
 * it reaches the end of a stretch of neighbouring blocks, and must be pointed at its next. The
 * kernel runs without a pause from one such time to the next. Time wraps around in *laps* of 64, so
 * that these times fit in one mask, and every lane is due at the end of a lap. */
#include "check/check.h"
#include "many/backlog.h"
#include "many/check-lanes.h"
#include "many/cursor.h"

#define LAP 64

typedef struct scheduler {
  lanes_check check;
  backlog backlog;
  const sha1scope_kernel *kernel;
  unsigned modes;

  cursor cursors[MOST_LANES];
  /* The cursors that wider code has left unfinished. */
  cursor *left_over[MOST_LANES];
  size_t left_over_count;

  cursor *in_lane[MOST_LANES]; /* NULL if the lane is idle */
  size_t busy_lanes;
  size_t since[MOST_LANES]; /* when the lane was last due */
  uint16_t due[LAP];        /* the lanes that are due after each block of the lap */
  uint64_t times;           /* a bit for each entry of `due` that is not 0 */
} scheduler;

USES_C11 _Static_assert(sizeof(scheduler) + _Alignof(scheduler) <= sizeof(sha1scope_scratch),
                        "sha1scope_scratch must hold a scheduler at any address");

static void hash_alone(const sha1scope_piece *piece) {
  sha1scope_update(piece->ctx, piece->data, piece->length);
  if (piece->digest) sha1scope_final(piece->ctx, piece->digest);
}

/* Whether a message can share the lanes. In safe-hash mode an attacked one is hashed again from its
 * start, so the piece must begin there. */
INLINE bool suits_lanes(const scheduler *s, const sha1scope_ctx *ctx) {
  return ctx->kernel == s->kernel && ctx->modes == s->modes &&
         !((s->modes & SHA1SCOPE_SAFE_HASH) && ctx->length > 0);
}

/* The next cursor that has blocks to compress, or NULL. A new one takes the place of `spare`. */
INLINE cursor *take_cursor(scheduler *s, cursor *spare) {
  if (s->left_over_count) return s->left_over[--s->left_over_count];
  for (const sha1scope_piece *piece; (piece = take_piece(&s->backlog));) {
    if (!suits_lanes(s, piece->ctx)) {
      hash_alone(piece);
      continue;
    }
    begin_cursor(spare, piece);
    if (!cursor_is_done(spare)) return spare;
  }
  return NULL;
}

INLINE void fill_lane(scheduler *s, size_t lane) {
  cursor *cursor = s->in_lane[lane] = take_cursor(s, &s->cursors[lane]);
  s->check.in_lane[lane] = cursor ? cursor->ctx : NULL;
  if (!cursor) return;
  start_lane(&s->check.lanes, lane, cursor->ctx->chaining);
  s->busy_lanes++;
}

/* Points the lane at its next blocks, and notes when it will be due. */
INLINE void aim_lane(scheduler *s, size_t lane, size_t now) {
  static const uint8_t nothing[LAP * BLOCK];
  const stretch next = s->in_lane[lane] ? *s->in_lane[lane]->next : (stretch){nothing, LAP};
  const size_t last = (next.blocks < LAP - now ? now + next.blocks : LAP) - 1;
  s->check.lanes.origins[lane] = (uintptr_t)next.data - now * BLOCK;
  s->since[lane] = now;
  s->due[last] |= (uint16_t)(1u << lane);
  s->times |= (uint64_t)1 << last;
}

/* For a lane that is due: ends its piece if that is done, and points it at what follows. */
INLINE void serve_lane(scheduler *s, size_t lane, size_t now) {
  cursor *cursor = s->in_lane[lane];
  if (cursor) advance_cursor(cursor, now - s->since[lane]);
  if (cursor && cursor_is_done(cursor)) {
    chaining_of_lane(&s->check.lanes, lane, cursor->ctx->chaining);
    end_cursor(cursor);
    s->busy_lanes--;
    fill_lane(s, lane);
  }
  aim_lane(s, lane, now % LAP);
}

/* Runs wide code for as long as `fewest` of its lanes are busy. By then the backlog is empty. */
static void run_lanes(scheduler *s, const sha1scope_code *code, size_t fewest) {
  const size_t width = code->wide->width;
  size_t now = 0;
  open_lanes_check(&s->check, code, s->modes);
  memset(s->due, 0, sizeof s->due);
  s->times = s->busy_lanes = 0;
  for (size_t lane = 0; lane < width; lane++) {
    fill_lane(s, lane);
    aim_lane(s, lane, now);
  }
  while (s->busy_lanes >= fewest) {
    const size_t last = lowest_bit(s->times);
    unsigned due = s->due[last];
    s->times &= s->times - 1;
    s->due[last] = 0;
    sha1scope_check_lanes(&s->check, now * BLOCK, last + 1 - now);
    for (; due; due &= due - 1) serve_lane(s, lowest_bit(due), last + 1);
    now = (last + 1) % LAP;
  }
  sha1scope_close_lanes_check(&s->check);
  for (size_t lane = 0; lane < width; lane++) {
    cursor *cursor = s->in_lane[lane];
    if (!cursor) continue;
    advance_cursor(cursor, now - s->since[lane]);
    chaining_of_lane(&s->check.lanes, lane, cursor->ctx->chaining);
    s->left_over[s->left_over_count++] = cursor;
  }
}

static void finish_alone(cursor *cursor) {
  for (const stretch *next = cursor->next; next != cursor->end; next++) {
    check_blocks(cursor->ctx, next->data, next->blocks);
  }
  end_cursor(cursor);
}

/* Safe-hash mode: hashes each attacked message again, alone. In the lanes its verdict came too late
 * to change its digest. */
static void defuse_attacks(const sha1scope_piece pieces[], size_t count) {
  for (size_t i = 0; i < count; i++) {
    sha1scope_ctx *ctx = pieces[i].ctx;
    if (!ctx->attacks || ctx->length != pieces[i].length) continue;
    sha1scope_init(ctx, ctx->kernel, ctx->modes);
    hash_alone(&pieces[i]);
  }
}

static bool has_sha(const sha1scope_code *code) {
  return code->needs & (SHA1SCOPE_CPU_SHANI | SHA1SCOPE_CPU_ARMV8_SHA1);
}

/* Whether lanes beat hashing the pieces one by one. Setting them up, and recompressing what they
 * leave, costs as much as hashing several blocks. */
static bool worth_lanes(const sha1scope_piece pieces[], size_t count) {
  const sha1scope_code *code = pieces->ctx->kernel->code;
  if (!code->wide || (pieces->ctx->modes & SLOW_MODES)) return false;
  uint64_t total = 0, longest = 0;
  for (size_t i = 0; i < count; i++) {
    total += pieces[i].length;
    longest = pieces[i].length > longest ? pieces[i].length : longest;
  }
  return total - longest + count * BLOCK >= code->wide->least_overlap &&
         (total / count >= code->wide->shortest_beside_sha || !has_sha(sha1scope_narrowest(code)));
}

static void hash_in_lanes(scheduler *s, const sha1scope_piece pieces[], size_t count) {
  s->kernel = pieces->ctx->kernel;
  s->modes = pieces->ctx->modes;
  s->left_over_count = 0;
  open_backlog(&s->backlog, pieces, count);

  const sha1scope_code *code = s->kernel->code, *const *narrower = code->narrower;
  while (code->wide) {
    while (!can_run(*narrower)) narrower++;
    const sha1scope_code *next = *narrower++;
    const size_t fewest = has_sha(next) ? code->wide->fewest_beside_sha : code->wide->fewest;
    /* Code with too few pieces for its lanes is skipped, but not the last wide one: only wide code
     * takes pieces from the backlog. */
    if (count >= fewest || !next->wide) run_lanes(s, code, fewest);
    code = next;
  }
  for (size_t i = 0; i < s->left_over_count; i++) finish_alone(s->left_over[i]);
  if (s->modes & SHA1SCOPE_SAFE_HASH) defuse_attacks(pieces, count);
}

void sha1scope_update_many(const sha1scope_piece pieces[], size_t count,
                           sha1scope_scratch *scratch) {
  if (count > 1 && worth_lanes(pieces, count)) {
    const uintptr_t padding = (0 - (uintptr_t)scratch) % USES_C11 _Alignof(scheduler);
    hash_in_lanes((scheduler *)((uint8_t *)scratch + padding), pieces, count);
  } else {
    for (size_t i = 0; i < count; i++) hash_alone(&pieces[i]);
  }
}
