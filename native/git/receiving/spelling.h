// The screen for spelling: it passes the commits and trees that are plainly sound, and sets all
// else aside for the real git to judge.
//
// It never says that anything is wrong, and holds none of git's rules. What it passes is only the
// one usual way to write each thing, which git itself writes and so cannot come to forbid.
#pragma once

#include <set>

#include "git/links/links.h"

namespace git {

// The distinct objects that git is to judge. Any thread may add.
struct Doubts {
  using Objects = std::set<std::pair<Type, std::string>>;

  // Every tag, each commit that is not plain, and each tree whose modes, ids or order are not. An
  // entry with a name that is not plain is here once as a tree of its own, however many trees have
  // it.
  Objects objects;
  bool is_complete = true;  // unless they were too many or too large to hold

  void Add(Type type, std::string_view bytes);
  void GiveUp();

 private:
  std::mutex mutex_;
  uint64_t bytes_ = 0;
};

// A Ledger::Screen, which passes what is plain.
struct SpellingScreen {
  bool operator()(const Object &object, const Outline &outline, const Changes *changes) const;

  ObjectFormat format;
  bool reads_trees;
  Doubts &doubts;
};

}  // namespace git
