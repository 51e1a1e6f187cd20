#include "candidates.h"

void sha1scope_recompress_queue(sha1scope_ctx *ctx, candidate_queue *queue) {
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
