/* sha1scope_update_many: keeps the lanes of a wide kernel full, and hands the messages that cannot
 * fill them to narrower code.
 *
 * All lanes advance together, a block at a time, so time is counted in blocks. A lane is *due* when
 * it reaches the end of a stretch of neighbouring blocks, and must be pointed at its next. The
 * kernel runs without a pause from one such time to the next. Time wraps around in *laps* of 64, so
 * that these times fit in one mask, and every lane is due at the end of a lap. */
#include "check/check.h"
#include "many/backlog.h"
#include "many/batches.h"
#include "many/cursor.h"

#define LAP 64

typedef struct scheduler {
  sha1scope_lanes lanes;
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
  uint32_t due[LAP];        /* the lanes that are due after each block of the lap */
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
  s->lanes.in_lane[lane] = cursor ? cursor->ctx : NULL;
  if (!cursor) return;
  start_lane(&s->lanes, lane, cursor->ctx->chaining);
  s->busy_lanes++;
}

/* Points the lane at its next blocks, and notes when it will be due. */
INLINE void aim_lane(scheduler *s, size_t lane, size_t now) {
  static const uint8_t nothing[LAP * BLOCK];
  const stretch next = s->in_lane[lane] ? *s->in_lane[lane]->next : (stretch){nothing, LAP};
  const size_t last = (next.blocks < LAP - now ? now + next.blocks : LAP) - 1;
  s->lanes.origins[lane] = (uintptr_t)next.data - now * BLOCK;
  s->since[lane] = now;
  s->due[last] |= 1u << lane;
  s->times |= (uint64_t)1 << last;
}

/* For a lane that is due: ends its piece if that is done, and points it at what follows. */
INLINE void serve_lane(scheduler *s, size_t lane, size_t now) {
  cursor *cursor = s->in_lane[lane];
  if (cursor) advance_cursor(cursor, now - s->since[lane]);
  if (cursor && cursor_is_done(cursor)) {
    chaining_of_lane(&s->lanes, lane, cursor->ctx->chaining);
    end_cursor(cursor);
    s->busy_lanes--;
    fill_lane(s, lane);
  }
  aim_lane(s, lane, now % LAP);
}

/* Runs wide code until fewer than `fewest` lanes are busy, by when the backlog is empty. */
static void run_lanes(scheduler *s, const sha1scope_code *code, size_t fewest) {
  const size_t width = code->wide->width;
  sha1scope_advance *advance = s->modes & SHA1SCOPE_PLAIN ? code->wide->plain : code->advance;
  size_t now = 0;
  open_batches(&s->lanes, code, s->modes);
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
    advance(&s->lanes, now * BLOCK, last + 1 - now);
    for (; due; due &= due - 1) serve_lane(s, lowest_bit(due), last + 1);
    now = (last + 1) % LAP;
  }
  close_batches(&s->lanes, width);
  for (size_t lane = 0; lane < width; lane++) {
    cursor *cursor = s->in_lane[lane];
    if (!cursor) continue;
    advance_cursor(cursor, now - s->since[lane]);
    chaining_of_lane(&s->lanes, lane, cursor->ctx->chaining);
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

/* The number and sizes of a call's pieces, which decide whether lanes are faster. */
typedef struct call_shape {
  size_t count;
  uint64_t total, longest;
} call_shape;

INLINE void add_length(call_shape *shape, size_t length) {
  shape->count++;
  shape->total += length;
  shape->longest = length > shape->longest ? length : shape->longest;
}

/* The bytes that can be hashed alongside the longest piece, with a block of padding for each. */
INLINE uint64_t overlap_of(call_shape shape) {
  return shape.total - shape.longest + shape.count * BLOCK;
}

/* Takes the next code that this CPU can run from a wide code's list of narrower ones. */
INLINE const sha1scope_code *take_narrower(const sha1scope_code *const **narrower) {
  while (!can_run(**narrower)) ++*narrower;
  return *(*narrower)++;
}

INLINE const lane_limits *limits_of(const sha1scope_code *code, const sha1scope_code *next) {
  const bool has_sha = next->needs & (SHA1SCOPE_CPU_SHANI | SHA1SCOPE_CPU_ARMV8_SHA1);
  const sha1scope_wide_compressor *wide = code->wide;
  if (!has_sha) return &wide->against_portable;
  return wide->against_sha_if_fast.busy_lanes && sha1scope_cpu_features() & SHA1SCOPE_CPU_FAST_LANES
             ? &wide->against_sha_if_fast
             : &wide->against_sha;
}

/* Whether wide code beats the next narrower. Setting up its lanes, and recompressing what they
 * leave, costs as much as hashing several blocks. */
INLINE bool pays(const lane_limits *least, call_shape shape) {
  return shape.count >= least->busy_lanes && shape.total >= shape.count * least->mean_length &&
         overlap_of(shape) >= least->overlap;
}

/* Whether any lanes of a kernel's code beat hashing the pieces one by one. */
INLINE bool worth_lanes(const sha1scope_code *code, call_shape shape) {
  for (const sha1scope_code *const *narrower = code->narrower; code->wide;) {
    const sha1scope_code *next = take_narrower(&narrower);
    if (pays(limits_of(code, next), shape)) return true;
    code = next;
  }
  return false;
}

NOINLINE static void hash_in_lanes(scheduler *s, const sha1scope_piece pieces[], call_shape shape) {
  s->kernel = pieces->ctx->kernel;
  s->modes = pieces->ctx->modes;
  s->left_over_count = 0;
  open_backlog(&s->backlog, pieces, shape.count);

  const sha1scope_code *code = s->kernel->code;
  for (const sha1scope_code *const *narrower = code->narrower; code->wide;) {
    const sha1scope_code *next = take_narrower(&narrower);
    const lane_limits *least = limits_of(code, next);
    if (s->left_over_count > 0 || pays(least, shape)) run_lanes(s, code, least->busy_lanes);
    code = next;
  }
  for (size_t i = 0; i < s->left_over_count; i++) finish_alone(s->left_over[i]);
  if (s->modes & SHA1SCOPE_SAFE_HASH) defuse_attacks(pieces, shape.count);
}

void sha1scope_update_many(const sha1scope_piece pieces[], size_t count,
                           sha1scope_scratch *scratch) {
  call_shape shape = {0, 0, 0};
  for (size_t i = 0; i < count; i++) add_length(&shape, pieces[i].length);
  if (count > 1 && !(pieces->ctx->modes & SLOW_MODES) &&
      worth_lanes(pieces->ctx->kernel->code, shape)) {
    const uintptr_t padding = (0 - (uintptr_t)scratch) % USES_C11 _Alignof(scheduler);
    hash_in_lanes((scheduler *)((uint8_t *)scratch + padding), pieces, shape);
  } else {
    for (size_t i = 0; i < count; i++) hash_alone(&pieces[i]);
  }
}

bool sha1scope_lanes_pay(const size_t lengths[], size_t count) {
  call_shape shape = {0, 0, 0};
  for (size_t i = 0; i < count; i++) add_length(&shape, lengths[i]);
  /* No wide code pays below this, and the shortest calls have no time to ask what the CPU has. */
  const uint64_t least_overlap = 1024;
  return overlap_of(shape) >= least_overlap &&
         worth_lanes(sha1scope_kernel_default_many()->code, shape);
}
