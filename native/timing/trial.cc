#include <cstring>
#include <memory>
#include <stdexcept>
#include <vector>

#include "timing/clock.h"
#include "timing/library.h"
#include "timing/round.h"

namespace timing {
namespace {

// A rival's functions. Those of the reference library and OpenSSL differ only in their names, and
// in what `finish` returns.
struct Rival {
  void (*init)(void *context);
  void (*update)(void *context, const void *data, size_t length);
  int (*finish)(uint8_t *digest, void *context);
};

struct Answer {
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  bool attacked;
};

// sha1scope_hash_each, of a library in Go or Rust. It loops over the messages itself, since a call
// into Go costs more than hashing a short message. It returns the number of tail entries, or -1 if
// it cannot run that kernel.
using HashEach = int64_t (*)(const char *kernel, const uint8_t *data, size_t size,
                             const uint32_t *lengths, size_t count, Answer *answers);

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

Outcome RunRival(const Library &library, const Messages &messages) {
  Rival rival;
  const auto bind = [&](const std::string &prefix) {
    return library.Bind(prefix + "Init", rival.init) &&
           library.Bind(prefix + "Update", rival.update) &&
           library.Bind(prefix + "Final", rival.finish);
  };
  const bool gives_verdict = bind("SHA1DC");
  if (!gives_verdict && !bind("SHA1_")) {
    throw std::runtime_error(
        "it exports neither SHA1DCInit, SHA1DCUpdate and SHA1DCFinal, nor SHA1_Init, SHA1_Update "
        "and SHA1_Final");
  }
  const auto context = std::make_unique<RivalContext>();
  return TimedAndChecked(messages, [&](Answer *answer, Outcome &) {
    const uint8_t *message = messages.data.data();
    for (const uint32_t length : messages.lengths) {
      rival.init(context.get());
      rival.update(context.get(), message, length);
      answer->attacked = rival.finish(answer->digest, context.get()) != 0 && gives_verdict;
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
  feed_core core = FEED_OWN_CORE;
  auto find = &sha1scope_kernel_find;
  auto supported = &sha1scope_kernel_supported;
  if (!trial.library.empty()) {
    const Library library(trial.library);
    if (trial.kernel.empty()) return RunRival(library, trial.messages);
    if (HashEach each; library.Bind("sha1scope_hash_each", each)) return RunEach(each, trial);
    if (!library.Bind("sha1scope_kernel_find", find) ||
        !library.Bind("sha1scope_kernel_supported", supported) ||
        !library.Bind("sha1scope_init", core.init) ||
        !library.Bind("sha1scope_update", core.update) ||
        !library.Bind("sha1scope_final", core.finish) ||
        !library.Bind("sha1scope_update_many", core.update_many)) {
      throw std::runtime_error("the library does not export the core's functions");
    }
  }
  const sha1scope_kernel *kernel = find(trial.kernel.c_str());
  if (!kernel || !supported(kernel)) throw CannotRun(trial);
  const auto [data, lengths] = trial.messages;
  const feed_order order{core,        kernel,         trial.modes,   trial.feed,
                         data.data(), lengths.data(), lengths.size()};
  const auto memory = std::make_unique<feed_memory>();
  return Timed([&](Outcome &outcome) { feed_messages(&order, memory.get(), &outcome); });
}

}  // namespace timing
