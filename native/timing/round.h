// A *trial* is one timed pass over some messages (trial.cc). A *round* is a list of trials, run
// back to back on one thread (round.cc).
#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "timing/feed.h"

namespace timing {

// Messages laid end to end. The lengths add up to no more than the size of the data.
struct Messages {
  std::span<const uint8_t> data;
  std::span<const uint32_t> lengths;
};

// Without a library, a trial times a kernel of this build. With one, it times that shared library's
// kernel, or if no kernel is named, the library as a rival.
struct Trial {
  std::string library;
  std::string kernel;
  unsigned modes;
  feed_style feed;
  Messages messages;
};

struct Outcome : feed_tally {
  double seconds = 0;  // by the thread's own clock
  double wall_seconds = 0;
};

// Hashes each message once, from init to final. Throws if the library or kernel cannot be used.
Outcome TimeTrial(const Trial &trial);

struct Round {
  std::vector<Outcome> outcomes;  // of the trials that finished
  std::string fault;              // why the next one did not, unless the round was stopped
  bool crashed = false;           // whether the fault is a crash, and not a refusal
};

// A round that loads a library runs in a forked copy of this process. All of its trials still
// share one thread, and code that crashes, exits or hangs takes only the copy with it. Windows has
// no fork, so there it takes this process.
Round RunRound(std::vector<Trial> trials, const std::atomic<bool> &stopped);

}  // namespace timing
