// One timed pass over some messages.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "timing/feed.h"

namespace timing {

// Messages laid end to end. The lengths add up to no more than the size of the data.
struct Messages {
  std::span<const uint8_t> data;
  std::span<const uint32_t> lengths;
};

// A kernel of this build; a kernel of another build of the core, in a shared library; or, with a
// library and no kernel, a rival.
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

}  // namespace timing
