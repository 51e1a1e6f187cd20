#include "timing/feed.h"

#include <string.h>

#include "hash/pacing.h"

static void count_message(const sha1scope_ctx *ctx, feed_tally *tally) {
  tally->blocks += ctx->blocks;
  tally->tail_entries += ctx->tail_entries;
  tally->recompressions += ctx->recompressions;
  tally->attacked += ctx->attacks > 0;
}

static void feed_in_turn(feed_order order, feed_tally *tally) {
  for (size_t i = 0; i < order.count; order.data += order.lengths[i++]) {
    sha1scope_ctx ctx;
    order.core.init(&ctx, order.kernel, order.modes);
    order.core.update(&ctx, order.data, order.lengths[i]);
    order.core.finish(&ctx, tally->last_digest);
    count_message(&ctx, tally);
  }
}

/* Ends the message if it is used up, and starts the order's next one. False if there is none. */
static bool refill(feed_message *message, feed_order *order, feed_tally *tally) {
  if (message->in_use && message->left > 0) return true;
  if (message->in_use) {
    count_message(&message->ctx, tally);
    memcpy(tally->last_digest, message->digest, sizeof message->digest);
  }
  message->in_use = order->count > 0;
  if (!message->in_use) return false;
  order->core.init(&message->ctx, order->kernel, order->modes);
  message->rest = order->data;
  message->left = *order->lengths++;
  order->data += message->left;
  order->count--;
  return true;
}

static void feed_together(feed_order order, feed_memory *memory, feed_tally *tally) {
  const bool paced = order.style == FEED_PACED;
  const size_t most = paced ? sha1scope_pieces_per_call(order.kernel->width) : FEED_BATCH;
  for (;;) {
    feed_message *open[FEED_BATCH];
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
      if (refill(&memory->messages[i], &order, tally)) open[count++] = &memory->messages[i];
    }
    if (count == 0) return;
    const size_t longest = paced ? sha1scope_piece_bytes(count) : SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
      feed_message *message = open[i];
      const size_t length = message->left < longest ? message->left : longest;
      message->left -= length;
      memory->pieces[i] = (sha1scope_piece){&message->ctx, message->rest, length,
                                            message->left ? NULL : message->digest};
      message->rest += length;
    }
    order.core.update_many(memory->pieces, count, &memory->scratch);
  }
}

void feed_messages(const feed_order *order, feed_memory *memory, feed_tally *tally) {
  *tally = (feed_tally){0};
  if (order->style == FEED_IN_TURN) {
    feed_in_turn(*order, tally);
  } else {
    feed_together(*order, memory, tally);
  }
}
