// Which of the objects that are missing, mistyped or damaged do the refs need, and under what name?
//
// The tables say which ids are suspect. Only if there is one are the refs walked, and only until
// each suspect is accounted for. Reading trees out of order is slow, so one walk enters only those
// on a trail that the tables give from each suspect upwards. That finds nearly all. Only a last
// walk, through every tree, can show that no ref needs the rest.
#pragma once

#include <map>

#include "git/links/object-table.h"

namespace git {

// What a ref, a reflog or the staging index names.
struct Tip {
  Id id;
  std::optional<Type> type = {};  // that it must have
};

// What one repository or bundle promises to hold.
struct History {
  std::vector<const ObjectTable *> tables;  // of its own store, and then of its alternates
  std::vector<Tip> tips = {};
  // This many of the first tips are refs. A Need names a later tip only if no ref leads to it.
  size_t ref_count = 0;
  std::vector<std::pair<uint32_t, Id>> peeled = {};  // a tip, and where its tags are said to end
  // Parents that replace a commit's own, of which a shallow commit has none.
  std::map<Id, std::vector<Id>> grafts = {};
  bool is_partial = false;     // promised objects may be absent
  std::vector<Id> asked = {};  // ids to give a Need for, whatever their state
};

struct Need {
  enum class Reason { kMissing, kMistyped, kUnparsed, kMispeeled, kAsked };

  Reason reason;
  Record record;
  std::optional<Type> wanted_as = {};
  std::optional<uint32_t> tip = {};  // none if no ref leads to it
  std::optional<Id> commit = {};
  std::optional<std::string> path = {};
};

struct Needs {
  std::vector<Need> listed;
  uint64_t unlisted = 0;
  bool is_blocked = false;  // a needed commit, tree or tag is unreadable, and may hide more
};

// Finds a history's needs. Any number of calls may use the same tables at once.
// `findings` gets what could not be read a second time.
void FindNeeds(Session &session, const History &history, Needs &needs, Findings &findings);

}  // namespace git
