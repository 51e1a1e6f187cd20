// Which of the objects that are missing, mistyped or damaged do the refs need, and under what name?
//
// The tables say which ids are suspect. Only if there is one are the refs walked, and only until
// each suspect is accounted for. Reading trees out of order is slow, so a first walk enters only
// those on a trail that the tables give from each suspect upwards. That finds nearly all. Only a
// second walk, through every tree, can show that no ref needs the rest.
#pragma once

#include <map>

#include "git/links/object-table.h"

namespace git {

struct Tip {
  Id id;
  bool is_branch;  // and so must name a commit
};

// What one repository or bundle promises to hold.
struct History {
  std::vector<ObjectTable *> tables;  // of its own store, and then of its alternates
  std::vector<Tip> tips;
  std::map<Id, std::vector<Id>> grafts;  // parents that replace a commit's own; none if shallow
  bool is_partial;                       // promised objects may be absent
  std::vector<Id> asked;                 // ids to give a Need for, whatever their state
};

struct Need {
  enum class Reason { kMissing, kMistyped, kUnparsed, kAsked };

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
};

// `findings` gets what could not be read a second time.
void FindNeeds(Session &session, const History &history, Needs &needs, Findings &findings);

}  // namespace git
