// The reader's part in standing in for `git index-pack --stdin`: it receives a pack, completes and
// indexes it, and gathers the questions that are for the real git. Not for Windows.
//
// A finding here is no verdict, unless it is an attack. It is a reason to hand the pack to git.
#pragma once

#include "git/indexes/index-writer.h"
#include "git/packs/holdings.h"
#include "git/receiving/arrival.h"
#include "git/receiving/spelling.h"

namespace git {

struct Delivery {
  int input;         // a descriptor, just past the pack's header
  std::string path;  // the file to create
  ObjectFormat format;
  uint32_t version, count;      // from that header
  uint64_t max_input_size;      // or 0
  uint64_t big_file_threshold;  // git judges a larger blob without its bytes
  bool fixes_thin;
  bool is_promisor;
  bool parses;  // git would look inside commits, trees and tags; the next two imply it
  bool checks_links;
  bool checks_spelling;
};

class Reception {
 public:
  Reception(Settings settings, Delivery delivery);

  // The two steps. Each may throw a Fault or a FileFault, or add to the findings.
  void Receive();
  // Also writes a pack of the objects whose spelling is for git to judge.
  void Complete(Holdings &holdings, const NewIndex &index, const std::string &doubts_path);

  Session session;
  Findings findings;
  const Delivery delivery;
  Arrival arrival;

  // For a progress display, which may read them at any time.
  std::atomic<uint32_t> received = 0, deltas = 0;
  uint32_t resolved() const;

  // What Complete() leaves.
  std::string name;
  uint32_t bases = 0;   // how many it appended
  std::string outside;  // a line "ID TYPE" for each object that git must find in the repository

 private:
  void ReadEntries();
  void HashUpTo(Hasher &hasher, uint64_t from, uint64_t to) const;
  Id Checksum(Hasher &hasher);
  void AppendBases(Holdings &holdings);
  void CompareWithHeld(Holdings &holdings, const IdOrder &order);
  void FollowLinks(Holdings &holdings);
  void WriteDoubts(const std::string &path);
  void Require(const Id &id, Type type);
  [[noreturn]] void Doubt(std::string reason) const;

  ObjectTable table_;
  Doubts doubts_;
  Pack pack_;
  std::atomic<uint64_t> hashed_before_deltas_ = 0;
};

}  // namespace git
