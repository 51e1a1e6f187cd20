// What a caller chooses. The defaults are in engine/repository/options.ts.
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>

#include "git/bytes.h"
#include "git/findings.h"
#include "hash/sha1scope.h"

namespace git {

// The message for a size that is too large: "the object is 9 GiB, past the limit of 8 GiB".
inline std::string PastLimit(const std::string &subject, uint64_t bytes, uint64_t limit) {
  const auto in_units = [](double amount) {
    static constexpr const char *kUnits[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; amount >= 1024; unit++) amount /= 1024;
    char text[32];
    return std::string(text, std::snprintf(text, sizeof text, "%.4g %s", amount, kUnits[unit]));
  };
  return subject + " " + in_units(bytes) + ", past the limit of " + in_units(limit);
}

struct Settings {
  const sha1scope_kernel *kernel;
  bool detect;      // false for plain SHA-1, the baseline
  bool contents;    // also hash each blob without its header
  bool libdeflate;  // use it, if the build has it
  unsigned threads;

  uint64_t memory;  // for inflated data; what does not fit goes to a file in scratch_directory
  std::string scratch_directory;

  uint64_t max_objects;        // in one pack
  uint64_t max_object_size;    // of any object
  uint64_t max_delta_size;     // of a delta, its base and its result
  uint64_t max_expanded_size;  // of all results in one pack; 0 to go by the pack's size

  // Up to this size an object is inflated and hashed in one go; a larger one is streamed. Each
  // thread's window on the file grows to match, which takes an eighth of the memory in all.
  uint64_t WholeBytes() const { return std::min(memory / 8 / threads, 16 * kMiB); }
  // What one thread may hold of objects that wait to be hashed.
  uint64_t QueueBytes() const { return WholeBytes() / 4 * 3; }
  uint64_t ContentBytes() const { return memory / 8 * 7; }
  // The part of ContentBytes() that may go to what the first pass keeps for the second.
  uint64_t CacheBytes() const { return memory / 8 * 5; }

  // The most ids that a store's table notes as linked to but not yet seen. A small tree can name
  // millions, but links may precede their objects, so a whole pack's worth must fit.
  uint64_t MostAbsentIds() const { return max_objects + memory / 256; }

  // The limit on a pack's delta results. git's history expands 28 times, a bomb a billion times.
  uint64_t MostExpansion(uint64_t pack_bytes) const {
    return max_expanded_size != 0 ? max_expanded_size : std::max(16 * kGiB, 10'000 * pack_bytes);
  }

  // Throws unless an object of this size may be read.
  void CheckSize(uint64_t size, bool of_delta) const {
    if (size > max_object_size) {
      throw Fault{Kind::kUnchecked, PastLimit("the object is", size, max_object_size),
                  "maxObjectSize"};
    }
    if (of_delta && size > max_delta_size) {
      throw Fault{Kind::kUnchecked,
                  PastLimit("a delta, its base or its result is", size, max_delta_size),
                  "maxDeltaSize"};
    }
  }
};

}  // namespace git
