/* Plants attacks in the middle of real runs. A kernel's code is wrapped so that, for one block, it
 * hands the check a forged output; everything after that is the code that ships. */
#include "plant.h"

#define BLOCK SHA1SCOPE_BLOCK_BYTES
#define RUN_BLOCKS (RING_SLOTS + MOST_LANES)

static const sha1scope_code *real;
static const uint8_t *target;
static uint32_t forged[5];

/* In a ring, a block's output is read from the slot of the block after it. */
static void forging_keep(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot) {
  real->compressor->keep(chaining, block, slot);
  if (block == target + BLOCK) memcpy(slot->chaining_in, forged, sizeof forged);
}

static size_t forging_overlapped(uint32_t chaining[5], const uint8_t *data, uint32_t first,
                                 uint32_t end, sha1scope_slot *ring,
                                 sha1scope_survivor *survivors) {
  const size_t count = real->overlapped(chaining, data, first, end, ring, survivors);
  const uint32_t next = (uint32_t)((target - data) / BLOCK) + 1;
  if (next >= first && next < end)
    memcpy(ring[next % RING_SLOTS].chaining_in, forged, sizeof forged);
  return count;
}

static void forge_among(sha1scope_hit *hit, const sha1scope_hit *end) {
  for (; hit != end; hit++) {
    if (hit->block == target) memcpy(hit->chaining_out, forged, sizeof forged);
  }
}

static sha1scope_hit *forging_scan(uint32_t chaining[5], const uint8_t *data, const uint8_t *end,
                                   sha1scope_hit hits[MOST_HITS]) {
  sha1scope_hit *hits_end = real->scan(chaining, data, end, hits);
  forge_among(hits, hits_end);
  return hits_end;
}

static void forging_scan_both(sha1scope_track tracks[2], size_t blocks) {
  sha1scope_hit *const first[2] = {tracks[0].hit, tracks[1].hit};
  real->scan_both(tracks, blocks);
  for (int i = 0; i < 2; i++) forge_among(first[i], tracks[i].hit);
}

static void forge_output(const uint8_t *run, size_t at, unsigned dv) {
  sha1scope_ctx ctx;
  sha1scope_report report;
  sha1scope_init(&ctx, NULL, SHA1SCOPE_PLAIN);
  sha1scope_update(&ctx, run, at * BLOCK);
  target = run + at * BLOCK;
  sha1scope_inspect(NULL, 0, ctx.chaining, target, &report);
  const sha1scope_partner *partner = report.partners;
  while (partner->dv != dv) partner++;
  memcpy(forged, partner->chaining_out, sizeof forged);
}

static uint64_t attacks_in(const sha1scope_kernel *kernel, const uint8_t *run, size_t blocks) {
  sha1scope_ctx ctx;
  sha1scope_init(&ctx, kernel, 0);
  sha1scope_update(&ctx, run, blocks * BLOCK);
  if (kernel->code->scan_both) {
    /* Beside an innocent copy, the verdict must go to the right one of the two. */
    uint8_t copy[RUN_BLOCKS * BLOCK];
    memcpy(copy, run, sizeof copy);
    const int place = rand() % 2;
    sha1scope_ctx both[2];
    for (int i = 0; i < 2; i++) sha1scope_init(&both[i], kernel, 0);
    sha1scope_update_both((sha1scope_ctx *[]){&both[0], &both[1]},
                          (const uint8_t *[]){place ? copy : run, place ? run : copy},
                          blocks * BLOCK);
    EXPECT(both[place].attacks == ctx.attacks && both[!place].attacks == 0, "%s", kernel->id);
    EXPECT(both[place].tail_entries == ctx.tail_entries, "%s", kernel->id);
  }
  return ctx.attacks;
}

/* Every block of the run is a witness. Each pair's default kernel meets an attack at every place
 * in it; the others, which share that code, at a few. Prints how many attacks were found. */
void check_queue(kernel_list kernels, fixture fixture) {
  const plant *plants = (const plant *)fixture.bytes;
  const size_t count = fixture.size / sizeof *plants;
  size_t found = 0;
  for (; *kernels; kernels++) {
    real = (*kernels)->code;
    const sha1scope_compressor compressor = {real->compressor->plain, forging_keep, NULL};
    sha1scope_code code = *real;
    code.compressor = &compressor;
    if (code.overlapped) code.overlapped = forging_overlapped;
    if (code.scan) code.scan = forging_scan;
    if (code.scan_both) code.scan_both = forging_scan_both;
    sha1scope_kernel kernel = **kernels;
    kernel.code = &code;

    for (size_t i = 0; i < count; i++) {
      uint8_t run[RUN_BLOCKS][BLOCK];
      for (size_t at = i % 2; at < RUN_BLOCKS - 1; at += kernel.pair_default ? 1 : RUN_BLOCKS) {
        for (size_t n = 0; n < RUN_BLOCKS; n++)
          memcpy(run[n], plants[(i + n + RUN_BLOCKS * count - at) % count].block, BLOCK);
        const size_t blocks = i % 2 || !kernel.pair_default ? at + 2 : RUN_BLOCKS;
        forge_output(run[0], at, plants[i].dv);
        EXPECT(attacks_in(&kernel, run[0], blocks) == 1, "%s, DV %u at %zu", kernel.id,
               plants[i].dv, at);
        found++;
        forged[at % 5] ^= 1u << i % 32;
        EXPECT(attacks_in(&kernel, run[0], blocks) == 0, "%s, DV %u at %zu", kernel.id,
               plants[i].dv, at);
      }
    }
  }
  printf("%zu\n", found);
}
