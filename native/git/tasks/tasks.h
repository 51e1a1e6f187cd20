// The tasks that a session does on the files of a store. Start reading the reader at check-pack.cc.
#pragma once

#include "git/indexes/index-writer.h"
#include "git/packs/holdings.h"

namespace git {

struct PackFiles {
  std::string path;
  uint64_t start = 0;                  // past a bundle's header
  std::optional<ObjectFormat> format;  // a lone pack does not say
  std::string index_path;              // or empty
  ObjectTable *table = nullptr;        // of its store, if links are checked
  bool in_repository = false;
  bool is_promisor = false;
};

// Checks a pack from end to end, and writes `new_index` if that names a file and nothing was found.
// Returns the pack's format.
ObjectFormat CheckPack(Session &session, const PackFiles &files, const NewIndex &new_index,
                       Findings &findings);

// The objects with these ids, in hex as their files spell them, in an objects folder.
struct LooseFiles {
  std::string directory;
  ObjectFormat format;
  std::vector<std::string> ids;
  ObjectTable *table = nullptr;  // of the folder, if links are checked
  bool is_visible = true;
};

void CheckLoose(Session &session, const LooseFiles &files, Findings &findings);

// git completes a thin pack by copying its deltas' bases from the repository to the pack's end, so
// those were not pushed. This returns the `offsets` at which an indexed pack has such a copy.
// A pusher can lay a pack out like a completed one, and an attack gives two objects one id. So an
// object counts only if the repository holds the same bytes.
std::vector<uint64_t> FindCopiedBases(Session &session, const PackFiles &files, Holdings &holdings,
                                      const std::set<uint64_t> &offsets);

// Some of a repository's objects to tune on, picked without reading the rest. The same files always
// give the same sample. Whatever is damaged or too large is passed over.
struct Sample {
  uint64_t wanted_bytes;    // sampling stops once there are this many
  uint64_t largest_object;  // larger ones are left out
  // The objects as git hashes them, one after another.
  std::vector<uint8_t> data = {};
  std::vector<uint32_t> lengths = {};
};

void SamplePack(Session &session, const PackFiles &files, Sample &sample);
void SampleLoose(Session &session, const LooseFiles &files, Sample &sample);

}  // namespace git
