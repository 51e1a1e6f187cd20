#include "git/links/reachability.h"

#include <unordered_map>
#include <unordered_set>

#include "git/links/links.h"
#include "git/packs/lookup.h"

namespace git {
namespace {

using State = Record::State;

enum Mark : uint8_t { kSuspect = 1, kAsked = 2, kOnTrail = 4, kQueued = 8, kReported = 16 };

constexpr uint8_t kInTrees = Record::Bit(Type::kTree) | Record::Bit(Type::kBlob);

// False if it has the mark already.
bool AddMark(Record &record, Mark mark) {
  return !(std::exchange(record.marks, record.marks | mark) & mark);
}

// The tables of a repository's stores, seen as one.
class Stores {
 public:
  explicit Stores(const History &history) : history_(history) {}

  void ForEach(const std::function<void(Record &)> &visit) {
    for (ObjectTable *table : history_.tables) table->ForEach(visit);
  }

  // The records that the tables have of one id.
  void ForEachOf(const Id &id, auto visit) const {
    for (ObjectTable *table : history_.tables) {
      if (Record *const record = table->Find(id)) visit(*record);
    }
  }

  // The record of the best copy, which is the one that carries this walk's marks.
  Record &Best(const Id &id) {
    Record *best = nullptr;
    ForEachOf(id, [&best](Record &record) {
      if (!best || record.state > best->state) best = &record;
    });
    return best ? *best : history_.tables.front()->FindOrAdd(id);
  }

  bool IsMissing(const Record &best) const {
    if (best.state >= State::kUnsound) return false;
    bool is_promised = false;
    ForEachOf(best.id, [&](const Record &record) { is_promised |= record.is_promised; });
    return !(history_.is_partial && is_promised);
  }

 private:
  const History &history_;
};

bool IsMistyped(const Record &record, uint8_t wanted_as) {
  return record.state == State::kSound && (wanted_as & ~Record::Bit(record.type)) != 0;
}

class Walk {
 public:
  Walk(Worker &worker, const History &history, Needs &needs)
      : worker_(worker),
        history_(history),
        needs_(needs),
        stores_(history),
        lookup_(
            worker, [this](const Id &id) { return SoundPlace(id); },
            [this](uint64_t bytes) { Spend(bytes); }),
        patience_(4 * kGiB + 32 * worker.session.counts.bytes_hashed) {}

  void Run(Findings &findings) {
    stores_.ForEach([](Record &record) { record.marks = 0; });
    MarkSuspects();
    if (IsDone()) return;
    MarkTrails();
    WalkTips(findings);
    if (!IsDone() && TreesMayHoldMore()) {
      stores_.ForEach([](Record &record) { record.marks = (record.marks & ~kQueued) | kOnTrail; });
      WalkTips(findings);
    }
    for (const Id &id : history_.asked) {
      const Record &record = stores_.Best(id);
      if (record.marks & kAsked) needs_.listed.push_back({Need::Reason::kAsked, record});
    }
  }

 private:
  // A tree's place in the present commit. Trees may nest too deep for each to hold a whole path.
  struct Folder {
    std::optional<size_t> parent;
    std::string name;
    size_t path_hash;
  };

  // A name in one of `folders_`.
  struct Path {
    std::optional<size_t> folder;
    std::string_view name;
  };

  struct VisitedTree {
    SharedObject object;
    Outline outline;
  };

  void SetMark(Record &record, Mark mark) { open_marks_ += AddMark(record, mark); }

  bool TakeMark(Record &record, Mark mark) {
    if (!(record.marks & mark)) return false;
    record.marks &= ~mark;
    open_marks_--;
    return true;
  }

  void MarkSuspects() {
    const auto examine = [this](const Id &id, uint8_t wanted_as) {
      worker_.session.ThrowIfCancelled();
      Record &best = stores_.Best(id);
      if (stores_.IsMissing(best) || IsMistyped(best, wanted_as)) SetMark(best, kSuspect);
    };
    constexpr uint8_t kCommit = Record::Bit(Type::kCommit);
    for (ObjectTable *table : history_.tables) {
      // Which object that was is not known, so the walk cannot end early.
      open_marks_ += table->has_unparsed_links();
      table->ForEach([&](const Record &record) {
        const bool fine = record.state == State::kSound && !IsMistyped(record, record.wanted_as);
        if (record.wanted_as && !fine) examine(record.id, record.wanted_as);
      });
    }
    for (const Tip &tip : history_.tips) examine(tip.id, tip.is_branch ? kCommit : 0);
    for (const auto &[commit, parents] : history_.grafts) {
      for (const Id &parent : parents) examine(parent, kCommit);
    }
    for (const Id &id : history_.asked) SetMark(stores_.Best(id), kAsked);
  }

  // Marks the tree in which each suspect was first seen, the tree in which that was, and so on.
  void MarkTrails() {
    constexpr int kMostLevels = 32;
    std::unordered_set<uint32_t> above;
    const auto climb = [&](const Id &id) {
      stores_.ForEachOf(id, [&](const Record &record) {
        if (record.wanted_as & kInTrees) above.insert(record.first_seen_in);
      });
    };
    stores_.ForEach([&](const Record &record) {
      if (record.marks) climb(record.id);
    });
    for (int level = 0; level < kMostLevels && !above.empty(); level++) {
      worker_.session.ThrowIfCancelled();
      const std::unordered_set<uint32_t> offsets = std::exchange(above, {});
      stores_.ForEach([&](const Record &record) {
        if (record.type != Type::kTree ||
            !offsets.contains(static_cast<uint32_t>(record.place.offset)))
          return;
        if (AddMark(stores_.Best(record.id), kOnTrail)) climb(record.id);
      });
    }
  }

  bool TreesMayHoldMore() {
    bool may = std::ranges::any_of(history_.tables, &ObjectTable::has_unparsed_links);
    stores_.ForEach([&](const Record &best) {
      if (!(best.marks & (kSuspect | kAsked))) return;
      stores_.ForEachOf(best.id,
                        [&](const Record &record) { may |= (record.wanted_as & kInTrees) != 0; });
    });
    return may;
  }

  void WalkTips(Findings &findings) {
    for (tip_ = 0; tip_ < history_.tips.size() && !IsDone(); tip_++) {
      const Tip &tip = history_.tips[tip_];
      commit_.reset();
      Reach(tip.id, tip.is_branch ? std::optional(Type::kCommit) : std::nullopt, std::nullopt);
      while (!IsDone() && !(trees_.empty() && others_.empty())) Advance(findings);
    }
  }

  bool IsDone() const { return open_marks_ == 0 || patience_ <= 0; }

  std::optional<Place> SoundPlace(const Id &id) {
    const Record &record = stores_.Best(id);
    return record.state == State::kSound ? std::optional(record.place) : std::nullopt;
  }

  // Reading out of order rebuilds bases, which a crafted pack could make quadratic.
  void Spend(uint64_t bytes) {
    if ((patience_ -= bytes + Progress::kWorkPerObject) > 0) return;
    throw Fault{Kind::kUnchecked, "the deltas are too deep to follow the refs", "memory"};
  }

  void Reach(const Id &id, std::optional<Type> type, std::optional<Path> path) {
    Record &record = stores_.Best(id);
    const bool mistyped = type && IsMistyped(record, Record::Bit(*type));
    if (mistyped || stores_.IsMissing(record)) {
      TakeMark(record, kSuspect);
      Report(mistyped ? Need::Reason::kMistyped : Need::Reason::kMissing, record, type, path);
    }
    if (TakeMark(record, kAsked)) Report(Need::Reason::kAsked, record, type, path);
    if (mistyped || record.state != State::kSound || record.type == Type::kBlob) return;
    if (record.type == Type::kTree && !(record.marks & kOnTrail)) return;
    if (!AddMark(record, kQueued)) return;

    if (record.type != Type::kTree) return others_.push_back(&record);
    const auto [parent, name] = path.value_or(Path{});
    const size_t parent_hash = parent ? folders_[*parent].path_hash : 0;
    trees_.emplace_back(&record, folders_.size());
    folders_.push_back(
        {parent, std::string(name), 31 * parent_hash + std::hash<std::string_view>{}(name)});
  }

  // A commit's trees go before its parents, so that each tree follows its next version.
  void Advance(Findings &findings) {
    Record *record;
    std::optional<size_t> folder;
    if (trees_.empty()) {
      record = others_.back();
      others_.pop_back();
      folders_.clear();
      commit_ = record->type == Type::kCommit ? std::optional(record->id) : std::nullopt;
    } else {
      std::tie(record, folder) = trees_.back();
      trees_.pop_back();
    }
    worker_.session.progress.work_done.fetch_add(1, std::memory_order_relaxed);
    const Container &container = *record->place.container;
    try {
      const SharedObject object = lookup_.Read(record->id);
      const bool parsed = folder ? VisitTree(object, container.format, *folder)
                                 : VisitCommitOrTag(*record, *object, container.format);
      if (!parsed) Report(Need::Reason::kUnparsed, *record, record->type, PathOf(folder));
    } catch (const Fault &fault) {
      findings.Add({Kind::kUnchecked, fault.message, container.path, std::nullopt,
                    record->id.Hex(container.format), fault.limit});
    }
  }

  bool VisitCommitOrTag(const Record &record, const Object &object, ObjectFormat format) {
    const auto graft = history_.grafts.find(record.id);
    const bool grafted = record.type == Type::kCommit && graft != history_.grafts.end();
    const size_t first_new = others_.size();
    Outline unused;
    const bool parsed =
        ForEachLink(worker_.session, object.content, object.type, format, nullptr, unused,
                    [&](const Link &link) {
                      if (grafted && link.type == Type::kCommit) return;
                      const bool is_root = link.type == Type::kTree;
                      Reach(link.id, link.type, is_root ? std::optional(Path{}) : std::nullopt);
                    });
    if (grafted) {
      for (const Id &parent : graft->second) Reach(parent, Type::kCommit, std::nullopt);
    }
    // The first parent's trees are the most like this commit's.
    std::reverse(others_.begin() + first_new, others_.end());
    return parsed;
  }

  bool VisitTree(const SharedObject &object, ObjectFormat format, size_t folder) {
    if (visited_bytes_ > worker_.session.settings.CacheBytes() / 4) {
      visited_.clear();
      visited_bytes_ = 0;
    }
    VisitedTree &previous = visited_[folders_[folder].path_hash];
    std::optional<KnownTree> known;
    if (previous.object) known.emplace(KnownTree{previous.object->content, previous.outline});
    Outline outline;
    const bool parsed = ForEachLink(worker_.session, object->content, Type::kTree, format,
                                    known ? &*known : nullptr, outline, [&](const Link &link) {
                                      Reach(link.id, link.type, Path{folder, link.name});
                                    });
    constexpr uint64_t kBookkeeping = 384;
    visited_bytes_ += object->content.size() + kBookkeeping;
    if (known) visited_bytes_ -= known->content.size() + kBookkeeping;
    previous = {object, std::move(outline)};
    return parsed;
  }

  std::optional<Path> PathOf(std::optional<size_t> folder) const {
    if (!folder) return std::nullopt;
    return Path{folders_[*folder].parent, folders_[*folder].name};
  }

  // A very long path keeps its end.
  std::string Spell(Path path) const {
    constexpr size_t kLongest = 4096;
    std::string text(path.name.substr(0, kLongest));
    for (; path.folder && folders_[*path.folder].parent; path = *PathOf(path.folder)) {
      if (text.size() >= kLongest) return ".../" + text;
      text.insert(0, folders_[*path.folder].name.substr(0, kLongest) + '/');
    }
    return text;
  }

  void Report(Need::Reason reason, Record &record, std::optional<Type> type,
              std::optional<Path> path) {
    if (reason != Need::Reason::kAsked) {
      if (!AddMark(record, kReported)) return;
      if (++reported_ > Findings::kMostOfAKind) return void(needs_.unlisted++);
    }
    needs_.listed.push_back(
        {reason, record, type, tip_, commit_, path ? std::optional(Spell(*path)) : std::nullopt});
  }

  Worker &worker_;
  const History &history_;
  Needs &needs_;
  Stores stores_;
  Lookup lookup_;
  int64_t patience_;
  uint64_t open_marks_ = 0;
  uint64_t reported_ = 0;

  uint32_t tip_ = 0;
  std::optional<Id> commit_;
  std::vector<Record *> others_;  // commits and tags to visit
  std::vector<std::pair<Record *, size_t>> trees_;
  std::deque<Folder> folders_;
  std::unordered_map<size_t, VisitedTree> visited_;  // the last tree at each path
  uint64_t visited_bytes_ = 0;
};

}  // namespace

void FindNeeds(Session &session, const History &history, Needs &needs, Findings &findings) {
  const Counts counts = session.counts;
  session.StartTask(Phase::kRefs, counts.objects - counts.by_type[TypeIndex(Type::kBlob)]);
  try {
    session.Run(1, [&](Worker &worker) {
      worker.sole_activity = kLinks;
      Walk(worker, history, needs).Run(findings);
    });
  } catch (const FileFault &fault) {
    findings.Add(fault);
  }
}

}  // namespace git
