// Writes the index and the reverse index that git would, for a pack whose every entry is hashed.
#pragma once

#include "git/packs/pack.h"

namespace git {

// A pack's entries sorted by id, and duplicates by offset.
struct IdOrder {
  // An entry's position, with enough of its id that sorting seldom has to look at the entry.
  struct Key {
    uint32_t id_start;
    uint32_t position;
  };

  explicit IdOrder(const Pack &pack);
  uint64_t CountDuplicates() const;

  const Pack &pack;
  std::vector<Key> keys;
  std::array<uint32_t, 256> fan_out{};  // the end of each first byte's bucket
};

// The paths of the .idx and .rev files to create. An empty path skips that file.
struct NewIndex {
  std::string path;
  std::string reverse_path = {};
};

// Returns once the files are on the disk.
void WriteIndex(const IdOrder &order, const NewIndex &files);

}  // namespace git
