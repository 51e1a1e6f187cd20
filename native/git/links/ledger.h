// How the check of one container notes its objects, and their links, in its store's table.
#pragma once

#include "git/links/object-table.h"

namespace git {

// A ledger has no table if the task does not check links, and then it notes nothing.
struct Ledger {
  ObjectTable *table = nullptr;
  const Container *container = nullptr;
  // A further check of each commit, tree and tag, if set, which says whether the object passes. A
  // tree whose base has passed comes with `changes`: those of its entries that are new.
  std::function<bool(const Object &, const Outline &, const Changes *changes)> triage;

  Ledger() = default;
  Ledger(ObjectTable *to, Container from)
      : table(to), container(to ? &to->AddContainer(std::move(from)) : nullptr) {}

  void Sound(const Id &id, Type type, uint64_t offset = 0) const {
    if (!table) return;
    Record copy{.id = id, .place = {container, offset}, .type = type};
    copy.state = container->is_visible ? Record::State::kSound : Record::State::kInvisible;
    if (container->is_lost) copy.state = Record::State::kLost;
    table->Add(copy);
  }

  void Unsound(const Id &id) const {
    if (table && container->is_visible) table->Add({.id = id, .state = Record::State::kUnsound});
  }
};

// Notes the links of one thread's objects in a ledger. That misses the cache twice for each link,
// so links are noted in batches, whose misses overlap.
//
// It may see an object twice, and in a pack with no index it may see bytes inside a blob that only
// look like an object (scan.cc).
class LinkWriter {
 public:
  LinkWriter(Worker &worker, const Ledger &ledger) : worker_(worker), ledger_(ledger) {}

  bool Reads(Type type) const {
    return type != Type::kBlob && ledger_.table && ledger_.container->is_visible;
  }

  // `offset` is 0 for a loose object.
  void Note(const Object &object, uint64_t offset, Parse &parse, const KnownTree &base) {
    constexpr size_t kNotesPerBatch = 24;
    objects_++;
    work_ += object.content.size() + Progress::kWorkPerObject;
    const uint32_t seen_in = object.type == Type::kTree ? static_cast<uint32_t>(offset) : 0;
    const auto add = [this, seen_in](const Link &link) {
      const auto [shard, hash] = ObjectTable::HashOf(link.id);
      pending_[shard].push_back({link.id, hash, seen_in, link.type});
      if (pending_[shard].size() == kNotesPerBatch) Flush(shard);
    };
    changes_.clear();
    Changes *const changes = base.parse && base.parse->has_passed ? &changes_ : nullptr;
    const ObjectFormat format = ledger_.container->format;
    if (!ForEachLink(worker_.session, object, format, add, &parse.outline, base, changes)) {
      const std::lock_guard lock(ledger_.table->mutex_);
      ledger_.table->unparsed.insert({ledger_.container, offset});
    }
    if (ledger_.triage) parse.has_passed = ledger_.triage(object, parse.outline, changes);
    worker_.Lap(kLinks);
  }

  // Adds all the pending notes to the table. This does not throw.
  void Flush() {
    if (objects_ == 0) return;
    for (size_t shard = 0; shard < pending_.size(); shard++) Flush(shard);
    ledger_.table->linking_objects += std::exchange(objects_, 0);
    ledger_.table->linking_work += std::exchange(work_, 0);
  }

 private:
  struct Pending {
    Id id;
    uint32_t hash, seen_in;
    Type type;
  };

  void Flush(size_t index) {
    ObjectTable::Shard &shard = ledger_.table->shards_[index];
    std::vector<Pending> &notes = pending_[index];
    const std::lock_guard lock(shard.mutex);
    const uint64_t most_absent = worker_.session.settings.MostAbsentIds() / ObjectTable::kShards;
    if (shard.records.size() - shard.stored > most_absent) {
      ledger_.table->overfilled_by = ledger_.container;
      return notes.clear();
    }
    const auto prefetch = [](const Record &record) {
      Prefetch(&record);
      return true;
    };
    for (const Pending &note : notes) Prefetch(&shard.slots[note.hash & (shard.slots.size() - 1)]);
    for (const Pending &note : notes) shard.Probe(note.hash, prefetch);
    for (const Pending &note : notes) {
      Record &record = shard.FindOrAdd(note.id, note.hash);
      if (record.first_seen_in == 0) record.first_seen_in = note.seen_in;
      record.wanted_as |= Record::Bit(note.type);
      record.is_promised |= ledger_.container->is_promisor;
    }
    notes.clear();
  }

  Worker &worker_;
  const Ledger &ledger_;
  std::array<std::vector<Pending>, ObjectTable::kShards> pending_;
  Changes changes_;
  uint64_t objects_ = 0, work_ = 0;
};

}  // namespace git
