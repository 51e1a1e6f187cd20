#include "timing/trial.h"

#include "timing/clock.h"

namespace timing {

Outcome Run(const Trial &trial) {
  Outcome outcome;
  const uint8_t *message = trial.messages.data.data();
  const double wall_start = WallSeconds();
  const double start = ThreadSeconds();
  for (const uint32_t length : trial.messages.lengths) {
    sha1scope_ctx ctx;
    uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
    sha1scope_init(&ctx, trial.kernel, trial.modes);
    sha1scope_update(&ctx, message, length);
    sha1scope_final(&ctx, digest);
    outcome.blocks += ctx.blocks;
    outcome.tail_entries += ctx.tail_entries;
    outcome.recompressions += ctx.recompressions;
    message += length;
  }
  outcome.seconds = ThreadSeconds() - start;
  outcome.wall_seconds = WallSeconds() - wall_start;
  return outcome;
}

}  // namespace timing
