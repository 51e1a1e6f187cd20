// The reader's part in standing in for `git index-pack --stdin`: it receives a pack, completes and
// indexes it, and gathers the questions that are for the real git. Not for Windows.
//
// A finding here is no verdict, unless it is an attack. It is a reason to hand the pack to git.
#pragma once

#include "git/indexes/index-writer.h"
#include "git/packs/holdings.h"
#include "git/receiving/arrival.h"
#include "git/receiving/rehearsal-pack.h"

namespace git {

struct Delivery {
  std::string path;  // the file that the launcher is writing
  int bell;          // see arrival.h
  ObjectFormat format;
  uint32_t version, count;      // from the pack's header
  uint64_t big_file_threshold;  // git judges a larger blob without its bytes
  bool fixes_thin;
  bool is_promisor;
  bool parses;  // git would look inside commits, trees and tags; the next two imply it
  bool checks_links;
  bool checks_spelling;
  std::set<Id> shallow;  // the commits whose parents git does not look for
};

class Reception {
 public:
  Reception(Settings settings, Delivery delivery);

  // The steps, in order. Each may throw a Fault or a FileFault, or add to the findings.
  void Receive();
  // Also writes the rehearsal's pack. The launcher must have cut the file off at `size`.
  void Complete(Holdings &holdings, const NewIndex &index, const std::string &rehearsal_path);
  // Writes the rehearsal's pack anew, if the ids that git has mentioned call for that.
  void Revise(const std::set<Id> &mentioned, const std::string &rehearsal_path);

  Session session;
  Findings findings;
  const Delivery delivery;
  Arrival arrival;

  // For a progress display, which may read them at any time.
  std::atomic<uint32_t> received = 0, deltas = 0;
  uint32_t resolved() const;

  // The results of the steps.
  uint64_t size = 0;  // of the pack as it came
  std::string name;
  uint32_t bases = 0;   // how many were appended
  std::string outside;  // a line "ID TYPE" for each object that git must find in the repository
  bool is_revised = false;

 private:
  void ReadEntries();
  void HashUpTo(Hasher &hasher, uint64_t from, uint64_t to) const;
  Id Checksum(Hasher &hasher);
  void AppendBases(Holdings &holdings);
  void CompareWithHeld(Holdings &holdings, const IdOrder &order);
  void FollowLinks(Holdings &holdings);
  void NoteParents(const Object &object);
  void Require(const Id &id, Type type);
  [[noreturn]] void Doubt(std::string reason) const;

  ObjectTable table_;
  Doubts doubts_;
  Pack pack_;
  std::optional<RehearsalPack> rehearsal_;
  std::mutex parents_mutex_;
  std::set<Id> parents_;  // in a shallow history, the commits that a link must find
  std::atomic<uint64_t> hashed_before_deltas_ = 0;
};

}  // namespace git
