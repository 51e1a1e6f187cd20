// One walk along the links from a repository's tips, which knows the commit and path that it is at.
// It enters each object at most once, and each walk keeps its own set of what it has entered.
#pragma once

#include <unordered_map>

#include "git/packs/lookup.h"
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
  void Run(size_t tip_count, bool follows_parents) {
    follows_parents_ = follows_parents;
    for (; tip_ < tip_count && !guide_.IsDone(); tip_++) {
      session_.ThrowIfCancelled();
      commit_.reset();
      folders_.clear();
      Follow(history_.tips[tip_].id, history_.tips[tip_].type, std::nullopt);
      while (!guide_.IsDone() && !(trees_.empty() && commits_and_tags_.empty())) Advance();
    }
  }

  // For the guide: gives `need` the tip, commit and path by which its object was met.
  void Locate(Need &need) const {
    constexpr size_t kLongestPath = 4096;  // a longer one keeps its end
    need.tip = tip_;
    need.commit = commit_;
    if (!path_) return;
    std::string &text = need.path.emplace(Shortened(path_->name));
    for (Path path = *path_; path.folder && folders_[*path.folder].parent;) {
      if (text.size() >= kLongestPath) return void(text.insert(0, ".../"));
      path = PathOf(*path.folder);
      text.insert(0, std::string(path.name) + '/');
    }
  }

  const RecordSet &entered() const { return entered_; }

 private:
  // A name in one of `folders_`, or with no folder a commit's own tree.
  struct Path {
    std::optional<size_t> folder;
    Text name;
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

  // Truncates a name, since a walk holds many and a hostile one may be of any length.
  static std::string Shortened(Text name) {
    constexpr size_t kLongestName = 1024;
    return std::string(name.substr(0, kLongestName)) + (name.size() > kLongestName ? "..." : "");
  }

  void Follow(const Id &id, std::optional<Type> type, std::optional<Path> path) {
    const Record &record = stores_.Best(id);
    path_ = path;
    if (!guide_.Meet(*this, record, type) || !entered_.insert(&record).second) return;
    if (record.type != Type::kTree) return commits_and_tags_.push_back(&record);
    const auto [parent, name] = path.value_or(Path{});
    const size_t parent_hash = parent ? folders_[*parent].path_hash : 0;
    trees_.emplace_back(&record, folders_.size());
    folders_.push_back({parent, Shortened(name), 31 * parent_hash + std::hash<Text>{}(name)});
  }

  // Visits the next object. A commit's trees go before its parents, so that each tree is read right
  // after its newer version.
  void Advance() {
    const Record *record;
    std::optional<size_t> folder;
    if (trees_.empty()) {
      record = commits_and_tags_.back();
      commits_and_tags_.pop_back();
      folders_.clear();
      commit_ = record->type == Type::kCommit ? std::optional(record->id) : std::nullopt;
    } else {
      std::tie(record, folder) = trees_.back();
      trees_.pop_back();
    }
    session_.progress.work_done.fetch_add(1, std::memory_order_relaxed);
    try {
      const SharedObject object = lookup_.Read(record->id);
      const bool parsed = folder ? VisitTree(object, record->place.container->format, *folder)
                                 : VisitCommitOrTag(*record, *object);
      if (parsed) return;
      path_ = folder ? std::optional(PathOf(*folder)) : std::nullopt;
      guide_.MeetUnparsed(*this, *record);
    } catch (const Fault &fault) {
      guide_.MeetFault(*record, fault);
    }
  }

  bool VisitCommitOrTag(const Record &record, const Object &object) {
    const bool is_commit = record.type == Type::kCommit;
    const auto graft = history_.grafts.find(record.id);
    const bool grafted = is_commit && graft != history_.grafts.end();
    const size_t first_new = commits_and_tags_.size();
    const auto follow = [&](const Link &link) {
      if (is_commit && link.type == Type::kCommit && (grafted || !follows_parents_)) return;
      Follow(link.id, link.type, link.type == Type::kTree ? std::optional(Path{}) : std::nullopt);
    };
    const bool parsed = ForEachLink(session_, object, record.place.container->format, follow);
    if (grafted && follows_parents_) {
      for (const Id &parent : graft->second) Follow(parent, Type::kCommit, std::nullopt);
    }
    // The first parent is visited first, since its trees are the most like this commit's.
    std::reverse(commits_and_tags_.begin() + first_new, commits_and_tags_.end());
    return parsed;
  }

  bool VisitTree(const SharedObject &object, ObjectFormat format, size_t folder) {
    if (last_tree_bytes_ > session_.settings.CacheBytes() / 4) {
      last_tree_by_path_.clear();
      last_tree_bytes_ = 0;
    }
    VisitedTree &previous = last_tree_by_path_[folders_[folder].path_hash];
    Parse parse;
    const auto follow = [&](const Link &link) {
      Follow(link.id, link.type, Path{folder, link.name});
    };
    const KnownTree known{previous.object.get(), &previous.parse};
    const bool parsed = ForEachLink(session_, *object, format, follow, &parse.outline, known);
    last_tree_bytes_ += object->Weight();
    if (previous.object) last_tree_bytes_ -= previous.object->Weight();
    previous = {object, std::move(parse)};
    return parsed;
  }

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
