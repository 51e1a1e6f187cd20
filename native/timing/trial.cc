#include "timing/trial.h"

#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

#include "timing/clock.h"
#include "timing/library.h"

namespace timing {
namespace {

// A rival's context has an unknown size. The reference library's takes 2,400 bytes.
struct alignas(64) RivalContext {
  uint8_t bytes[64 * 1024];
};

template <typename Work>
Outcome Timed(Work work) {
  Outcome outcome{};
  const double wall_start = WallSeconds();
  const double start = ThreadSeconds();
  work(outcome);
  outcome.seconds = ThreadSeconds() - start;
  outcome.wall_seconds = WallSeconds() - wall_start;
  return outcome;
}

struct Answer {
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  bool attacked;
};

// A rival that skips work would seem fast. Any answer will do for a real attack, to which the
// reference library gives its safe hash.
void Check(const Answer &answer, const uint8_t *message, uint32_t length) {
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  const auto hash = [&](unsigned modes) {
    sha1scope_ctx ctx;
    sha1scope_init(&ctx, nullptr, modes);
    sha1scope_update(&ctx, message, length);
    return sha1scope_final(&ctx, digest);
  };
  hash(SHA1SCOPE_PLAIN);
  const bool right = !answer.attacked && std::memcmp(digest, answer.digest, sizeof digest) == 0;
  if (right || hash(0)) return;
  const std::string which = "a message of " + std::to_string(length) + " bytes";
  throw std::runtime_error(answer.attacked ? "it reports an attack in " + which + " that has none"
                                           : "its digest of " + which + " is wrong");
}

// Every answer is kept, and checked once the clock has stopped.
Outcome RunRival(const Rival rival, const Messages &messages) {
  const auto context = std::make_unique<RivalContext>();
  std::vector<Answer> answers(messages.lengths.size());
  const auto for_each_message = [&](auto work) {
    const uint8_t *message = messages.data.data();
    Answer *answer = answers.data();
    for (const uint32_t length : messages.lengths) {
      work(*answer++, message, length);
      message += length;
    }
  };
  const Outcome timed = Timed([&](Outcome &outcome) {
    for_each_message([&](Answer &answer, const uint8_t *message, uint32_t length) {
      rival.init(context.get());
      rival.update(context.get(), message, length);
      answer.attacked = rival.finish(answer.digest, context.get()) != 0 && rival.returns_verdict;
      outcome.attacked += answer.attacked;
    });
  });
  for_each_message(Check);
  return timed;
}

}  // namespace

Outcome Run(const Trial &trial) {
  if (trial.kernel.empty()) return RunRival(LoadRival(trial.library), trial.messages);
  const Core core = trial.library.empty() ? Core{} : LoadCore(trial.library);
  const sha1scope_kernel *kernel = core.find(trial.kernel.c_str());
  if (!kernel || !core.supported(kernel)) {
    throw std::runtime_error("kernel " + trial.kernel + " cannot run here");
  }
  const auto [data, lengths] = trial.messages;
  const feed_order order{core.calls,  kernel,         trial.modes,   trial.feed,
                         data.data(), lengths.data(), lengths.size()};
  const auto memory = std::make_unique<feed_memory>();
  return Timed([&](Outcome &outcome) { feed_messages(&order, memory.get(), &outcome); });
}

}  // namespace timing
