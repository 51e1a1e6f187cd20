#include "git/walks/reachability.h"

#include "git/walks/walk.h"

namespace git {
namespace {

// The trees that a walk enters.
enum class Scope { kOfTips, kOnTrails, kNone, kAll };

// Many forks may borrow from one store. A walk stops at the objects that are known to be complete
// there, and a walk that finds none of the store's loose ends adds to that knowledge.
struct Shortcut {
  const ObjectTable &table;
  bool is_usable;           // nothing that is looked for can lie behind a complete object
  bool can_extend = false;  // all that the present walk has entered is complete so far
};

class Search final : Walk::Guide {
 public:
  Search(Worker &worker, const History &history, Needs &needs, Findings &findings)
      : session_(worker.session),
        history_(history),
        needs_(needs),
        findings_(findings),
        lookup_(worker, std::bind_front(&Search::PlaceOf, this),
                std::bind_front(&Search::Spend, this)) {
    const auto has_parents = [](const auto &graft) { return !graft.second.empty(); };
    for (const ObjectTable *table : history.tables) {
      const auto is_held = [table](const Id &id) { return table->Holds(id); };
      shortcuts_.push_back({*table, std::ranges::none_of(history.asked, is_held) &&
                                        std::ranges::none_of(history.grafts, has_parents)});
      allowance_ += kMostRebuilding * table->linking_work;
    }
  }

  void Run() {
    CheckPeeledTips();
    FindSuspects();
    for (const ObjectTable *table : history_.tables) FindUnparsed(*table);
    if (AnyInTrees(asked_)) WalkFrom(history_.ref_count, Scope::kOfTips);
    // If earlier walks have marked objects complete, walking all trees is cheaper than trails.
    if (TreesMayHoldMore() && std::ranges::none_of(history_.tables, &ObjectTable::has_shortcuts)) {
      FindTrails();
      WalkFrom(history_.ref_count, Scope::kOnTrails);
    }
    WalkFrom(history_.tips.size(), TreesMayHoldMore() ? Scope::kAll : Scope::kNone);
    for (const Record *best : unparsed_) {
      if (!reported_.contains(best) && HasRoom())
        needs_.listed.push_back({Need::Reason::kUnparsed, *best, best->type});
    }
    for (const Id &id : history_.asked) {
      const Record &best = stores_.Best(id);
      if (asked_.erase(&best)) needs_.listed.push_back({Need::Reason::kAsked, best});
    }
  }

 private:
  // Reading out of order rebuilds bases, which a crafted pack could make quadratic. So a search
  // may do only this many times the work of reading each commit, tree and tag once.
  static constexpr int64_t kMostRebuilding = 64;

  void Spend(uint64_t bytes) {
    if ((allowance_ -= bytes + Progress::kWorkPerObject) > 0) return;
    throw Fault{Kind::kUnchecked, "the deltas are too deep to follow the refs", "memory"};
  }

  std::optional<Place> PlaceOf(const Id &id) {
    const Record &record = stores_.Best(id);
    return record.IsReadable() ? std::optional(record.place) : std::nullopt;
  }

  // Returns false if git cannot parse the object. One that cannot be read is reported here.
  bool ReadLinks(const Record &best, const LinkVisitor &visit) try {
    return ForEachLink(session_, *lookup_.Read(best.id), best.place.container->format, visit);
  } catch (const Fault &fault) {
    MeetFault(best, fault);
    return true;
  }

  void CheckPeeledTips() {
    std::unordered_map<const Record *, const Record *> ends;
    for (const auto &[tip, peeled] : history_.peeled) {
      session_.ThrowIfCancelled();
      const Record &start = stores_.Best(history_.tips[tip].id);
      const Record *&end = ends[&start];
      if (!end) end = &Peel(start);
      // A tag that cannot be peeled to the end is reported by the walk, not as a wrong peeled id.
      if (!end->IsReadable() || end->type == Type::kTag || end->id == peeled) continue;
      if (HasRoom()) needs_.listed.push_back({Need::Reason::kMispeeled, start, {}, tip});
    }
  }

  const Record &Peel(const Record &start) {
    const Record *record = &start;
    for (const Record *tag = nullptr;
         record != tag && record->IsReadable() && record->type == Type::kTag;) {
      tag = record;
      ReadLinks(*tag, [&](const Link &link) { record = &stores_.Best(link.id); });
    }
    return *record;
  }

  void FindSuspects() {
    const auto examine = [this](const Id &id, uint8_t wanted_as) {
      session_.ThrowIfCancelled();
      const Record &best = stores_.Best(id);
      if (stores_.IsMissing(best) || best.IsMistyped(wanted_as)) suspects_.insert(&best);
    };
    for (const ObjectTable *table : history_.tables) {
      for (const Record *record : table->LooseEnds()) examine(record->id, record->wanted_as);
    }
    for (const Tip &tip : history_.tips) examine(tip.id, tip.type ? Record::Bit(*tip.type) : 0);
    for (const auto &[commit, parents] : history_.grafts) {
      for (const Id &parent : parents) examine(parent, Record::Bit(Type::kCommit));
    }
    for (const Id &id : history_.asked) asked_.insert(&stores_.Best(id));
  }

  // Finds the objects that git cannot parse. They make git die even if no ref needs them.
  void FindUnparsed(const ObjectTable &table) {
    if (table.unparsed.empty()) return;
    table.ForEach([&](const Record &record) {
      if (record.type == Type::kBlob || !table.unparsed.contains(record.place)) return;
      const Record &best = stores_.Best(record.id);
      if (&best != &record || !best.IsReadable() || ReadLinks(best, [](const Link &) {})) return;
      unparsed_.push_back(&best);
      suspects_.insert(&best);
    });
  }

  bool AnyInTrees(const RecordSet &records) const {
    return std::ranges::any_of(records, [this](const Record *best) {
      return stores_.Any(best->id, [](const Record &record) { return record.MayBeInTree(); });
    });
  }

  bool TreesMayHoldMore() const { return AnyInTrees(suspects_) || AnyInTrees(asked_); }

  // Gathers the tree in which each suspect was first seen, the tree in which that was, and so on.
  void FindTrails() {
    constexpr int kMostLevels = 32;
    std::vector<const Record *> below(suspects_.begin(), suspects_.end());
    below.insert(below.end(), asked_.begin(), asked_.end());
    for (int level = 0; level < kMostLevels && !below.empty(); level++) {
      std::vector<const Record *> above;
      for (const ObjectTable *table : history_.tables) {
        session_.ThrowIfCancelled();
        std::unordered_set<uint32_t> offsets;
        for (const Record *best : below) {
          const Record *const record = table->Find(best->id);
          if (record && record->MayBeInTree()) offsets.insert(record->first_seen_in);
        }
        if (offsets.empty()) continue;
        table->ForEach([&](const Record &record) {
          if (record.type != Type::kTree) return;
          if (!offsets.contains(static_cast<uint32_t>(record.place.offset))) return;
          const Record &best = stores_.Best(record.id);
          if (trails_.insert(&best).second) above.push_back(&best);
        });
      }
      below = std::move(above);
    }
  }

  void WalkFrom(size_t tip_count, Scope scope) {
    scope_ = scope;
    // The first store is the repository's own, which no fork shares, so it gets no shortcuts.
    for (Shortcut &shortcut : std::span(shortcuts_).subspan(1)) {
      shortcut.can_extend = scope != Scope::kOfTips && history_.grafts.empty();
    }
    Walk walk(session_, history_, stores_, lookup_, *this);
    walk.Run(tip_count, /*follows_parents=*/scope != Scope::kOfTips);
    if (IsDone()) return;
    for (const Shortcut &shortcut : shortcuts_) {
      if (shortcut.can_extend) shortcut.table.LearnComplete(walk.entered());
    }
  }

  bool IsDone() const override { return (suspects_.empty() && asked_.empty()) || allowance_ <= 0; }

  bool Meet(const Walk &walk, const Record &best, std::optional<Type> type) override {
    const bool mistyped = type && best.IsMistyped(Record::Bit(*type));
    if (mistyped || stores_.IsMissing(best)) {
      suspects_.erase(&best);
      Report(walk, mistyped ? Need::Reason::kMistyped : Need::Reason::kMissing, best, type);
    }
    if (asked_.erase(&best))
      walk.Locate(needs_.listed.emplace_back(Need{Need::Reason::kAsked, best, type}));
    needs_.is_blocked |= !best.IsReadable() && type != Type::kBlob && !stores_.IsPromised(best);

    const auto stops = [&best](const Shortcut &shortcut) {
      return shortcut.is_usable && shortcut.table.IsComplete(best.id);
    };
    const bool enters = !mistyped && best.IsReadable() && best.type != Type::kBlob &&
                        IsInScope(best) && std::ranges::none_of(shortcuts_, stops);
    for (Shortcut &shortcut : shortcuts_) {
      const Record *const record = shortcut.can_extend ? shortcut.table.Find(best.id) : nullptr;
      if (!record) continue;
      shortcut.can_extend = !record->IsLooseEnd() && (enters || shortcut.table.IsComplete(best.id));
    }
    return enters;
  }

  bool IsInScope(const Record &best) const {
    if (best.type != Type::kTree) return true;
    return scope_ == Scope::kOnTrails ? trails_.contains(&best) : scope_ != Scope::kNone;
  }

  void MeetUnparsed(const Walk &walk, const Record &best) override {
    suspects_.erase(&best);
    Report(walk, Need::Reason::kUnparsed, best, best.type);
    NoteBlocked();
  }

  void MeetFault(const Record &best, const Fault &fault) override {
    const Container &container = *best.place.container;
    findings_.Add({Kind::kUnchecked, fault.message, container.path, std::nullopt,
                   best.id.Hex(container.format), fault.limit});
    NoteBlocked();
  }

  void NoteBlocked() {
    needs_.is_blocked = true;
    for (Shortcut &shortcut : shortcuts_) shortcut.can_extend = false;
  }

  void Report(const Walk &walk, Need::Reason reason, const Record &best, std::optional<Type> type) {
    if (!reported_.insert(&best).second || !HasRoom()) return;
    walk.Locate(needs_.listed.emplace_back(Need{reason, best, type}));
  }

  // Counts one more need, which is listed only if this is true.
  bool HasRoom() {
    needs_.unlisted += ++need_count_ > Findings::kMostOfAKind;
    return needs_.unlisted == 0;
  }

  Session &session_;
  const History &history_;
  Needs &needs_;
  Findings &findings_;
  Stores stores_{history_};
  Lookup lookup_;
  std::vector<Shortcut> shortcuts_;
  int64_t allowance_ = 4 * kGiB;  // the work that reading objects again may still take

  RecordSet suspects_, asked_;  // that no walk has met yet
  RecordSet trails_, reported_;
  std::vector<const Record *> unparsed_;
  uint64_t need_count_ = 0;
  Scope scope_ = Scope::kNone;
};

}  // namespace

void FindNeeds(Session &session, const History &history, Needs &needs, Findings &findings) try {
  uint64_t objects = 0;
  for (const ObjectTable *table : history.tables) {
    if (const Container *const container = table->overfilled_by) {
      const std::string message =
          "the links were not checked, because they name more absent objects than the limit of " +
          std::to_string(session.settings.max_objects);
      return findings.Add({Kind::kUnchecked, message, container->path, {}, "", "maxObjects"});
    }
    objects += table->linking_objects;
  }
  session.StartTask(Phase::kRefs, objects);
  session.Run(1, [&](Worker &worker) {
    worker.sole_activity = kLinks;
    Search(worker, history, needs, findings).Run();
  });
} catch (const FileFault &fault) {
  findings.Add(fault);
}

}  // namespace git
