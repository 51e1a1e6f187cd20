#include "check/candidates.h"

static void count_attack(candidate_queue *queue, size_t at) {
  const sha1scope_candidate *attack = &queue->waiting[at];
  sha1scope_ctx *owner = queue->owners[at];
  if (!queue->last_attacked) queue->first_attack = attack->block;
  owner->attacks +=
      owner != queue->last_attacked ||
      memcmp(attack->chaining_out, queue->last_output, sizeof queue->last_output) != 0;
  queue->last_attacked = owner;
  memcpy(queue->last_output, attack->chaining_out, sizeof queue->last_output);
}

void sha1scope_recompress_queue(candidate_queue *queue) {
  const size_t count = queue->count;
  queue->count = 0;
  if (queue->modes & SHA1SCOPE_STOP_AFTER_TAIL) return;
  const sha1scope_screen *screen = queue->code->choose_screen(queue->code, count);
  const bool reduced_round = queue->modes & SHA1SCOPE_REDUCED_ROUND;
  unsigned attacks = sha1scope_find_attacks(screen, queue->waiting, count, reduced_round);
  for (; attacks; attacks &= attacks - 1) count_attack(queue, lowest_bit(attacks));
  for (size_t i = 0; i < count; i++) queue->owners[i]->recompressions++;
}
