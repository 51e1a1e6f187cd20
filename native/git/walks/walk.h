// One walk along the links from a repository's tips, which knows the commit and path that it is at.
// It enters each object at most once, and shares none of that memory with another walk.
#pragma once

#include <unordered_map>

#include "git/packs/lookup.h"
#include "git/walks/reachability.h"
#include "git/walks/stores.h"

namespace git {

class Walk {
 public:
  class Guide {
   public:
    // Called for each link, with the type that it expects. Returns true to enter the object, which
    // must then be a readable commit, tree or tag. A link that was met before may be skipped.
    virtual bool Meet(const Walk &walk, const Record &best, std::optional<Type> type) = 0;
    virtual void MeetUnparsed(const Walk &walk, const Record &best) = 0;
    virtual void MeetFault(const Record &best, const Fault &fault) = 0;
    virtual bool IsDone() const = 0;

   protected:
    ~Guide() = default;
  };

  Walk(Session &session, const History &history, Stores &stores, Lookup &lookup, Guide &guide)
      : session_(session), history_(history), stores_(stores), lookup_(lookup), guide_(guide) {}

  // Starts from each of the first `tip_count` tips in turn.
  void Run(size_t tip_count, bool follows_parents);

  // For the guide: gives `need` the tip, commit and path by which its object was met.
  void Locate(Need &need) const;
  const RecordSet &entered() const { return entered_; }

 private:
  // A name in one of `folders_`, or with no folder a commit's own tree.
  struct Path {
    std::optional<size_t> folder;
    std::string_view name;
  };

  // A tree's place in the present commit. Trees may nest too deep for each to hold a whole path.
  struct Folder {
    std::optional<size_t> parent;
    std::string name;
    size_t path_hash;
  };

  struct VisitedTree {
    SharedObject object;
    Parse parse;
  };

  void Follow(const Id &id, std::optional<Type> type, std::optional<Path> path);
  void Advance();
  bool VisitCommitOrTag(const Record &record, const Object &object);
  bool VisitTree(const SharedObject &object, ObjectFormat format, size_t folder);
  Path PathOf(size_t folder) const { return {folders_[folder].parent, folders_[folder].name}; }

  Session &session_;
  const History &history_;
  Stores &stores_;
  Lookup &lookup_;
  Guide &guide_;
  bool follows_parents_ = true;

  uint32_t tip_ = 0;
  std::optional<Id> commit_;
  std::optional<Path> path_;
  std::deque<Folder> folders_;

  RecordSet entered_;
  std::vector<const Record *> commits_and_tags_;               // still to visit
  std::vector<std::pair<const Record *, size_t>> trees_;       // the same, each with its folder
  std::unordered_map<size_t, VisitedTree> last_tree_by_path_;  // its links need no second look
  uint64_t last_tree_bytes_ = 0;
};

}  // namespace git
