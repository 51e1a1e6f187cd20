#include "git/links/object-table.h"

#include <random>

#include "git/links/links.h"

namespace git {

ObjectTable::ObjectTable() {
  std::random_device random;
  for (uint64_t &word : key_) word = uint64_t{random()} << 32 | random() | 1;
}

const Container &ObjectTable::AddContainer(Container container) {
  return containers_.emplace_back(std::move(container));
}

// A link may name any id at all, so a secret key keeps a crafted tree from crowding one slot.
ObjectTable::Hash ObjectTable::HashOf(const Id &id) const {
  uint64_t hash = 0;
  for (size_t i = 0; i < key_.size(); i++) {
    uint64_t word;
    std::memcpy(&word, &id.bytes[8 * i], 8);
    const auto product = static_cast<unsigned __int128>(hash ^ word) * key_[i];
    hash = static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
  return {static_cast<uint32_t>((hash >> 32) % kShards), static_cast<uint32_t>(hash)};
}

ObjectTable::Shard::Slot &ObjectTable::Shard::SlotOf(const Id &id, uint32_t hash) {
  for (uint32_t probe = hash;; probe++) {
    Slot &slot = Home(probe);
    if (slot.number == 0 || (slot.hash == hash && records[slot.number - 1].id == id)) return slot;
  }
}

Record &ObjectTable::Shard::FindOrAdd(const Id &id, uint32_t hash) {
  if (4 * records.size() >= 3 * slots.size()) {
    for (const Slot slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
      if (slot.number == 0) continue;
      uint32_t probe = slot.hash;
      while (Home(probe).number != 0) probe++;
      Home(probe) = slot;
    }
  }
  Slot &slot = SlotOf(id, hash);
  if (slot.number == 0) {
    records.push_back({id});
    slot = {hash, static_cast<uint32_t>(records.size())};
  }
  return records[slot.number - 1];
}

void ObjectTable::Update(const Id &id, auto change) {
  const auto [shard, hash] = HashOf(id);
  const std::lock_guard lock(shards_[shard].mutex);
  change(shards_[shard].FindOrAdd(id, hash));
}

void ObjectTable::AddSound(const Id &id, Type type, Place place) {
  using enum Record::State;
  const Record::State state = place.container->is_visible ? kSound : kInvisible;
  Update(id, [&](Record &record) {
    // Of two containers the later is kept, since `git gc` may have removed the other. Within one
    // the first copy is kept, since a later one may be a delta on it.
    if (state < record.state || record.place.container == place.container) return;
    record.state = state;
    record.type = type;
    record.place = place;
  });
}

void ObjectTable::AddUnsound(const Id &id) {
  Update(id,
         [](Record &record) { record.state = std::max(record.state, Record::State::kUnsound); });
}

Record *ObjectTable::Find(const Id &id) {
  const auto [shard, hash] = HashOf(id);
  const uint32_t number = shards_[shard].SlotOf(id, hash).number;
  return number == 0 ? nullptr : &shards_[shard].records[number - 1];
}

Record &ObjectTable::FindOrAdd(const Id &id) {
  const auto [shard, hash] = HashOf(id);
  return shards_[shard].FindOrAdd(id, hash);
}

void ObjectTable::ForEach(const std::function<void(Record &)> &visit) {
  for (Shard &shard : shards_) std::ranges::for_each(shard.records, visit);
}

// Noting a link misses the cache twice, so links are noted in batches, whose misses overlap.
class LinkWriter final : public Inspector {
 public:
  LinkWriter(Worker &worker, Ledger ledger) : worker_(worker), ledger_(ledger) {}

  bool Reads(Type type) const override { return type != Type::kBlob; }
  void Inspect(Object &object, uint64_t offset, const Object *base) override;
  void Flush() override {
    for (size_t shard = 0; shard < pending_.size(); shard++) Flush(shard);
  }

 private:
  struct Note {
    Id id;
    uint32_t hash;
    uint32_t seen_in;
    Type type;
  };

  void Flush(size_t shard);

  Worker &worker_;
  const Ledger ledger_;
  std::array<std::vector<Note>, ObjectTable::kShards> pending_;
};

void LinkWriter::Inspect(Object &object, uint64_t offset, const Object *base) {
  constexpr size_t kNotesPerBatch = 24;
  const uint32_t seen_in = object.type == Type::kTree ? static_cast<uint32_t>(offset) : 0;
  const auto add = [this, seen_in](const Link &link) {
    const auto [shard, hash] = ledger_.table->HashOf(link.id);
    pending_[shard].push_back({link.id, hash, seen_in, link.type});
    if (pending_[shard].size() == kNotesPerBatch) Flush(shard);
  };
  std::optional<KnownTree> known;
  if (base) known.emplace(KnownTree{base->content, base->outline});
  if (!ForEachLink(worker_.session, object.content, object.type, ledger_.container->format,
                   known ? &*known : nullptr, object.outline, add)) {
    ledger_.table->has_unparsed_links_ = true;
  }
  worker_.Lap(kLinks);
}

void LinkWriter::Flush(size_t index) {
  ObjectTable::Shard &shard = ledger_.table->shards_[index];
  std::vector<Note> &notes = pending_[index];
  const std::lock_guard lock(shard.mutex);
  for (const Note &note : notes) __builtin_prefetch(&shard.Home(note.hash));
  for (const Note &note : notes) {
    uint32_t probe = note.hash;
    while (shard.Home(probe).number != 0 && shard.Home(probe).hash != note.hash) probe++;
    if (const uint32_t number = shard.Home(probe).number) {
      __builtin_prefetch(&shard.records[number - 1].id);
      __builtin_prefetch(&shard.records[number - 1].state);
    }
  }
  for (const Note &note : notes) {
    Record &record = shard.FindOrAdd(note.id, note.hash);
    if (record.first_seen_in == 0) record.first_seen_in = note.seen_in;
    record.wanted_as |= Record::Bit(note.type);
    record.is_promised |= ledger_.container->is_promisor;
  }
  notes.clear();
}

void Ledger::NoteLinks(Inspectors &inspectors) const {
  if (!table || !container->is_visible) return;
  inspectors.push_back(
      [*this](Worker &worker) { return std::make_unique<LinkWriter>(worker, *this); });
}

}  // namespace git
