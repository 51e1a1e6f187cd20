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

// Throws if a rival's answer is wrong, since one that skips work would seem fast. Any answer will
// do for a real attack, to which the reference library gives its safe hash.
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
template <typename Work>
Outcome TimedAndChecked(const Messages &messages, Work work) {
  std::vector<Answer> answers(messages.lengths.size());
  Outcome outcome = Timed([&](Outcome &counts) { work(answers.data(), counts); });
  const uint8_t *message = messages.data.data();
  const Answer *answer = answers.data();
  for (const uint32_t length : messages.lengths) {
    outcome.attacked += answer->attacked;
    outcome.blocks += (length + 8) / SHA1SCOPE_BLOCK_BYTES + 1;
    Check(*answer++, message, length);
    message += length;
  }
  return outcome;
}

Outcome RunRival(const Rival rival, const Messages &messages) {
  const auto context = std::make_unique<RivalContext>();
  return TimedAndChecked(messages, [&](Answer *answer, Outcome &) {
    const uint8_t *message = messages.data.data();
    for (const uint32_t length : messages.lengths) {
      rival.init(context.get());
      rival.update(context.get(), message, length);
      answer->attacked = rival.finish(answer->digest, context.get()) != 0 && rival.returns_verdict;
      answer++;
      message += length;
    }
  });
}

std::runtime_error CannotRun(const Trial &trial) {
  return std::runtime_error("kernel " + trial.kernel + " cannot run here");
}

Outcome RunEach(HashEach hash_each, const Trial &trial) {
  const Messages &messages = trial.messages;
  return TimedAndChecked(messages, [&](Answer *answers, Outcome &outcome) {
    const int64_t entries =
        hash_each(trial.kernel.c_str(), messages.data.data(), messages.data.size(),
                  messages.lengths.data(), messages.lengths.size(), answers);
    if (entries < 0) throw CannotRun(trial);
    outcome.tail_entries = static_cast<uint64_t>(entries);
  });
}

}  // namespace

Outcome TimeTrial(const Trial &trial) {
  if (trial.kernel.empty()) return RunRival(LoadRival(trial.library), trial.messages);
  if (const HashEach hash_each = trial.library.empty() ? nullptr : LoadHashEach(trial.library)) {
    return RunEach(hash_each, trial);
  }
  const Core core = trial.library.empty() ? Core{} : LoadCore(trial.library);
  const sha1scope_kernel *kernel = core.find(trial.kernel.c_str());
  if (!kernel || !core.supported(kernel)) throw CannotRun(trial);
  const auto [data, lengths] = trial.messages;
  const feed_order order{core.calls,  kernel,         trial.modes,   trial.feed,
                         data.data(), lengths.data(), lengths.size()};
  const auto memory = std::make_unique<feed_memory>();
  return Timed([&](Outcome &outcome) { feed_messages(&order, memory.get(), &outcome); });
}

}  // namespace timing
