/* Plants an attack for each DV wherever the core changes what it does, and expects it to be found,
 * once, and in its own message only. */
#include "check/check.h"
#include "check/tail.h"
#include "forge.h"
#include "padding.h"
#include "plant.h"

/* Longer than a pool of hits, a chunk, a ring and a lap, with a full queue to spare. */
#define RUN_BLOCKS (RING_SLOTS + MOST_LANES)
#define MOST_MESSAGES (3 * MOST_LANES)

/* A message, of which `earlier` bytes count as taken in, and whose block `at` is the attack. */
typedef struct victim {
  uint8_t bytes[(SPAN_BLOCKS + 4) * BLOCK];
  uint64_t earlier;
  size_t size, at;
  unsigned dv;
} victim;

static uint8_t innocent[(RUN_BLOCKS + MOST_MESSAGES) * BLOCK];
static size_t found;

static void begin(sha1scope_ctx *ctx, const sha1scope_kernel *kernel, unsigned modes,
                  const victim *v) {
  sha1scope_init(ctx, kernel, modes);
  ctx->length = v->earlier;
  store_length(ctx->buffer, ctx->length);
}

static uint64_t attacks_alone(const sha1scope_kernel *kernel, const victim *v) {
  sha1scope_ctx ctx;
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  begin(&ctx, kernel, 0, v);
  sha1scope_update(&ctx, v->bytes, v->size);
  sha1scope_final(&ctx, digest);
  return ctx.attacks;
}

/* As message `place` of `count`. If `ragged`, the others have any lengths, and the attacked block
 * may be begun by an earlier call; if not, they are as long as it, so that it gets that lane. */
static uint64_t attacks_among(const sha1scope_kernel *kernel, const victim *v, size_t place,
                              size_t count, bool ragged) {
  static sha1scope_scratch scratch;
  sha1scope_ctx contexts[MOST_MESSAGES];
  sha1scope_piece pieces[MOST_MESSAGES];
  uint8_t digests[MOST_MESSAGES][SHA1SCOPE_DIGEST_BYTES];
  for (size_t i = 0; i < count; i++) {
    begin(&contexts[i], kernel, 0, v);
    pieces[i] = (sha1scope_piece){&contexts[i], innocent + i * BLOCK,
                                  ragged ? below(RUN_BLOCKS * BLOCK) : v->size, digests[i]};
  }
  size_t begun = ragged && below(3) == 0 ? v->at * BLOCK + below(BLOCK) : 0;
  if (begun > v->size) begun = v->size;
  sha1scope_update(&contexts[place], v->bytes, begun);
  pieces[place].data = v->bytes + begun;
  pieces[place].length = v->size - begun;
  sha1scope_update_many(pieces, count, &scratch);
  for (size_t i = 0; i < count; i++) {
    EXPECT(i == place || contexts[i].attacks == 0, "%s, DV %u, message %zu", kernel->id, v->dv, i);
  }
  return contexts[place].attacks;
}

/* With the output forged it is an attack, and with one bit of that changed it is none. */
static void expect_found(const sha1scope_kernel *kernel, const victim *v, bool in_each_lane) {
  const size_t width = kernel->width, count = 1 + below(3 * width);
  for (int attacks = 1; attacks >= 0; attacks--) {
    bool right = attacks_alone(kernel, v) == (uint64_t)attacks;
    if (width > 1)
      right &= attacks_among(kernel, v, below(count), count, true) == (uint64_t)attacks;
    forged.lanes_seen = 0;
    for (size_t lane = 0; in_each_lane && width > 1 && lane < width; lane++) {
      right &= attacks_among(kernel, v, lane, width, false) == (uint64_t)attacks;
      right &= forged.lanes_seen >> lane & 1;
    }
    EXPECT(right, "%s, DV %u in block %zu of %zu bytes", kernel->id, v->dv, v->at, v->size);
    forged.output[below(5)] ^= 1u << below(32);
  }
  found++;
}

static void forge_in(const victim *v) {
  sha1scope_ctx ctx;
  begin(&ctx, NULL, SHA1SCOPE_PLAIN, v);
  sha1scope_update(&ctx, v->bytes, v->at * BLOCK);
  forge_attack(&ctx, v->bytes + v->at * BLOCK, v->dv);
}

/* The blocks near it are witnesses of other DVs, which keep the pools and the queue full. */
static void plant_in_body(victim *v, const plant *plants, unsigned dv, size_t at, size_t size) {
  memcpy(v->bytes, innocent, sizeof innocent);
  for (size_t n = at < RUN_BLOCKS ? 0 : at - MOST_LANES; n * BLOCK < size; n++) {
    const size_t other = (dv + 1 + n % (SHA1SCOPE_DV_COUNT - 1)) % SHA1SCOPE_DV_COUNT;
    memcpy(v->bytes + n * BLOCK, plants[n == at ? dv : other].block, BLOCK);
  }
  v->earlier = 0, v->size = size, v->at = at, v->dv = dv;
  forge_in(v);
}

static bool is_witness(const uint8_t block[BLOCK], unsigned dv) {
  const sha1scope_code *code = code_for_one(sha1scope_kernel_default());
  uint32_t chaining[5] = {0};
  sha1scope_slot slot;
  code->compressor->keep(chaining, block, &slot);
  const kept_block kept = whole_slot(&slot, block, chaining);
  return (code->prefix(&slot) >> dv & 1) && passes_tail(code, &kept, dv);
}

/* Tries lengths until a block of padding is a witness: the one with the message's last bytes, or
 * the one after it that holds only the length. `bytes` goes on to hold the padding. */
static void plant_in_padding(victim *v, unsigned dv, bool only_length) {
  const size_t whole = 2 * BLOCK;
  v->dv = dv, v->at = 2 + only_length;
  do {
    v->size = whole + (only_length ? LENGTH_AT + below(8) : below(LENGTH_AT));
    v->earlier = ((uint64_t)below(1 << 27) << 27 | below(1 << 27)) * BLOCK;
    memset(v->bytes + whole, 0, 2 * BLOCK);
    memcpy(v->bytes, innocent + 1, v->size);
    v->bytes[v->size] = END_MARK;
    store_length(v->bytes + v->at * BLOCK, v->earlier + v->size);
  } while (!is_witness(v->bytes + v->at * BLOCK, dv));
}

/* Each pair's default kernel meets an attack at every place; the others, which share that code, at
 * a few. Prints how many attacks were found. */
void check_planted(kernel_list kernels, fixture fixture) {
  static victim v;
  const plant *plants = (const plant *)fixture.bytes;
  for (size_t i = 0; i < sizeof innocent; i++) innocent[i] = (uint8_t)below(256);
  for (size_t i = 0; i < sizeof v.bytes; i++) v.bytes[i] = (uint8_t)below(256);

  for (unsigned dv = 0; dv < SHA1SCOPE_DV_COUNT; dv++) {
    for (size_t at = 0; at < RUN_BLOCKS; at++) {
      const size_t after = at % 2 == dv % 2 ? 0 : below((at <= 1 ? 3 : RUN_BLOCKS - at) * BLOCK);
      plant_in_body(&v, plants, dv, at, (at + 1) * BLOCK + after);
      const forgery planted = forged;
      for (kernel_list kernel = kernels; *kernel; kernel++) {
        if (at > 1 && !(*kernel)->pair_default) continue;
        forged = planted;
        expect_found(forging_kernel(*kernel), &v, at <= 1);
      }
    }
    for (int place = 0; place < 3; place++) {
      if (place < 2) {
        plant_in_padding(&v, dv, place == 1);
      } else {
        plant_in_body(&v, plants, dv, SPAN_BLOCKS - 2 + dv % 4, sizeof v.bytes);
      }
      forge_in(&v);
      const forgery planted = forged;
      for (kernel_list kernel = kernels; *kernel; kernel++) {
        if (place == 2 && !(*kernel)->pair_default) continue;
        forged = planted;
        expect_found(forging_kernel(*kernel), &v, place < 2);
      }
    }
  }
  printf("%zu\n", found);
}
