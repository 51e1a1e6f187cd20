// Picks some of a repository's objects to tune on, without reading the rest. The same files always
// give the same sample. Whatever is damaged or too large is passed over.
#pragma once

#include "git/objects/loose.h"
#include "git/packs/check-pack.h"

namespace git {

struct Sample {
  uint64_t wanted_bytes;    // sampling stops once there are this many
  uint64_t largest_object;  // larger ones are left out
  // The objects as git hashes them, one after another.
  std::vector<uint8_t> data = {};
  std::vector<uint32_t> lengths = {};

  bool full() const { return data.size() >= wanted_bytes; }
};

void SamplePack(Session &session, const PackFiles &files, Sample &sample);
void SampleLoose(Session &session, const LooseFiles &files, Sample &sample);

}  // namespace git
