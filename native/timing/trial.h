// The timing loop. It calls the core just as a user would, so what is timed is what ships.
#pragma once

#include <cstdint>
#include <span>

#include "hash/sha1scope.h"

namespace timing {

// Messages laid end to end. The lengths add up to no more than the size of the data.
struct Messages {
  std::span<const uint8_t> data;
  std::span<const uint32_t> lengths;
};

struct Trial {
  const sha1scope_kernel *kernel;
  unsigned modes;
  Messages messages;
};

struct Outcome {
  double seconds = 0;  // by the thread's own clock
  double wall_seconds = 0;
  uint64_t blocks = 0;
  uint64_t tail_entries = 0;
  uint64_t recompressions = 0;
};

// Hashes each message once, from init to final.
Outcome Run(const Trial &trial);

}  // namespace timing
