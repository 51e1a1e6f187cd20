/* What the WebAssembly module has beside the core's own functions, for the TypeScript in this
 * folder. It imports nothing: JavaScript copies bytes into its memory, and results out of it. */
#include "timing/feed.h"

_Static_assert(sizeof(sha1scope_ctx) == 136 && sizeof(sha1scope_piece) == 16 &&
                   sizeof(feed_tally) == 56,
               "hasher.ts and timing.ts repeat these sizes");

unsigned compiler_version(void) { return 100 * __clang_major__ + __clang_minor__; }

const char *kernel_id(const sha1scope_kernel *kernel) { return kernel->id; }

bool is_pair_default(const sha1scope_kernel *kernel) { return kernel->pair_default; }

double attacks(const sha1scope_ctx *ctx) { return (double)ctx->attacks; }

void set_kernel(sha1scope_ctx *ctx, const sha1scope_kernel *kernel) { ctx->kernel = kernel; }

static feed_memory memory;

void set_piece(sha1scope_piece *piece, sha1scope_ctx *ctx, const void *data, size_t length,
               uint8_t *digest) {
  *piece = (sha1scope_piece){ctx, data, length, digest};
}

void update_many(const sha1scope_piece pieces[], size_t count) {
  sha1scope_update_many(pieces, count, &memory.scratch);
}

/* Returns the end of the report's last partner. */
void *inspect(const sha1scope_ctx *ctx, const uint8_t *block, sha1scope_report *report) {
  sha1scope_inspect(ctx->kernel, ctx->modes, ctx->chaining, block, report);
  return report->partners + report->partner_count;
}

const feed_tally *feed(const sha1scope_kernel *kernel, unsigned modes, feed_style style,
                       const uint8_t *data, const uint32_t *lengths, size_t count) {
  static feed_tally tally;
  feed_messages(&(feed_order){FEED_OWN_CORE, kernel, modes, style, data, lengths, count}, &memory,
                &tally);
  return &tally;
}
