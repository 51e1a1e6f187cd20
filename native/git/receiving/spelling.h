// The triage for spelling: it passes the commits and trees that are plainly sound, and sets all
// else aside for the real git to judge.
//
// It never says that anything is wrong, and holds none of git's rules. What it passes is only the
// one usual way to write each thing, which git itself writes and so cannot come to forbid.
#pragma once

#include <set>

#include "git/links/links.h"

namespace git {

// Gives up on a pack, which the real git then takes.
[[noreturn]] inline void Doubt(const std::string &reason) { throw Fault{Kind::kUnchecked, reason}; }

// The id of an object that has not been through the hash queue yet.
Id IdOf(const Settings &settings, ObjectFormat format, Type type, Text text);

// The objects and tree entries that the triage sets aside for git to judge. Any thread may add.
struct Doubts {
  static constexpr uint64_t kMostBytes = 32 * kMiB;
  static constexpr char kTooMany[] = "too much of the pack is spelt in an unusual way";

  // Every tag, each commit that is not plain, and each tree whose modes, ids or order are not.
  std::set<std::pair<Type, std::string>> objects;
  // The entries of the other trees whose names are not plain, each once however many trees have it.
  std::set<std::string> entries;
  std::atomic<bool> is_complete = true;  // unless they were too many or too large to hold

  // Adds the item that `parts` make, whose text has this `size`, to `objects` or `entries`.
  void Add(auto &set, uint64_t size, auto... parts) {
    constexpr uint64_t kBookkeeping = 96;
    const std::lock_guard lock(mutex_);
    if (bytes_ + size > kMostBytes) is_complete = false;
    if (is_complete && set.emplace(parts...).second) bytes_ += size + kBookkeeping;
  }

 private:
  std::mutex mutex_;
  uint64_t bytes_ = 0;
};

// A Ledger's triage, which passes what is plain.
struct SpellingTriage {
  bool operator()(const Object &object, const Outline &outline, const Changes *changes) const;

  ObjectFormat format;
  bool reads_trees;
  Doubts &doubts;
};

}  // namespace git
