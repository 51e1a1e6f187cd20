#include "git/links/object-table.h"

#include <random>

namespace git {

const Container &ObjectTable::AddContainer(Container container) {
  survey_.reset();
  return containers_.emplace_back(std::move(container));
}

// A link may name any id at all, so a secret key keeps a crafted tree from crowding one slot.
ObjectTable::Hash ObjectTable::HashOf(const Id &id) {
  static const auto key = [] {
    std::random_device random;
    std::array<uint64_t, 4> words;
    for (uint64_t &word : words) word = uint64_t{random()} << 32 | random() | 1;
    return words;
  }();
  uint64_t hash = 0;
  for (size_t i = 0; i < key.size(); i++) {
    uint64_t word;
    std::memcpy(&word, &id.bytes[8 * i], 8);
    const auto product = static_cast<unsigned __int128>(hash ^ word) * key[i];
    hash = static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }
  return {static_cast<uint32_t>((hash >> 32) % kShards), static_cast<uint32_t>(hash)};
}

size_t ObjectTable::Shard::PositionOf(const Id &id, uint32_t hash) const {
  for (uint32_t probe = hash;; probe++) {
    const size_t position = probe & (slots.size() - 1);
    const Slot &slot = slots[position];
    if (slot.number == 0 || (slot.hash == hash && records[slot.number - 1].id == id))
      return position;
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
  Slot &slot = slots[PositionOf(id, hash)];
  if (slot.number == 0) {
    records.push_back({id});
    slot = {hash, static_cast<uint32_t>(records.size())};
  }
  return records[slot.number - 1];
}

// Raises a record to `state`, and calls change(record), unless it has a better one.
void ObjectTable::Update(const Id &id, Record::State state, auto change) {
  const auto [index, hash] = HashOf(id);
  Shard &shard = shards_[index];
  const std::lock_guard lock(shard.mutex);
  Record &record = shard.FindOrAdd(id, hash);
  if (state < record.state) return;
  shard.stored += record.state == Record::State::kAbsent;
  record.state = state;
  change(record);
}

void ObjectTable::AddSound(const Id &id, Type type, Place place) {
  using enum Record::State;
  const Container &container = *place.container;
  Update(id,
         container.is_lost      ? kLost
         : container.is_visible ? kSound
                                : kInvisible,
         [&](Record &record) {
           // Of two containers the later is kept, since `git gc` may have removed the other. Within
           // one the first copy is kept, since a later one may be a delta on it.
           if (record.place.container == &container) return;
           record.type = type;
           record.place = place;
         });
}

void ObjectTable::AddUnsound(const Id &id) {
  Update(id, Record::State::kUnsound, [](Record &) {});
}

const Record *ObjectTable::Find(const Id &id) const {
  const auto [index, hash] = HashOf(id);
  const Shard &shard = shards_[index];
  const uint32_t number = shard.slots[shard.PositionOf(id, hash)].number;
  return number == 0 ? nullptr : &shard.records[number - 1];
}

bool ObjectTable::Holds(const Id &id) const {
  const Record *const record = Find(id);
  return record && record->state == Record::State::kSound;
}

void ObjectTable::ForEach(const std::function<void(const Record &)> &visit) const {
  for (const Shard &shard : shards_) std::ranges::for_each(shard.records, visit);
}

ObjectTable::Survey &ObjectTable::Surveyed() const {
  if (survey_) return *survey_;
  Survey survey{{}, unparsed_.empty()};
  ForEach([&survey](const Record &record) {
    if (!record.IsLooseEnd()) return;
    survey.loose_ends.push_back(&record);
    survey.trees_are_complete &= !record.MayBeInTree();
  });
  return survey_.emplace(std::move(survey));
}

const std::vector<const Record *> &ObjectTable::LooseEnds() const {
  const std::lock_guard lock(survey_mutex_);
  return Surveyed().loose_ends;
}

bool ObjectTable::IsComplete(const Id &id) const {
  const Record *const record = Find(id);
  if (!record || record->state != Record::State::kSound) return false;
  if (record->type == Type::kBlob) return true;
  const std::lock_guard lock(survey_mutex_);
  const Survey &survey = Surveyed();
  return (survey.trees_are_complete &&
          (record->type == Type::kTree || survey.loose_ends.empty())) ||
         survey.complete.contains(record);
}

void ObjectTable::LearnComplete(const RecordSet &records) const {
  const std::lock_guard lock(survey_mutex_);
  for (const Record *other : records) {
    if (Holds(other->id)) Surveyed().complete.insert(Find(other->id));
  }
}

bool ObjectTable::has_shortcuts() const {
  const std::lock_guard lock(survey_mutex_);
  return !Surveyed().complete.empty();
}

void LinkWriter::Note(const Object &object, uint64_t offset, Parse &parse, const KnownTree &base) {
  constexpr size_t kNotesPerBatch = 24;
  objects_++;
  bytes_ += object.content.size();
  const uint32_t seen_in = object.type == Type::kTree ? static_cast<uint32_t>(offset) : 0;
  const auto add = [this, seen_in](const Link &link) {
    const auto [shard, hash] = ObjectTable::HashOf(link.id);
    pending_[shard].push_back({link.id, hash, seen_in, link.type});
    if (pending_[shard].size() == kNotesPerBatch) Flush(shard);
  };
  changes_.clear();
  Changes *const changes = base.parse && base.parse->has_passed ? &changes_ : nullptr;
  if (!ForEachLink(worker_.session, object, ledger_.container->format, add, &parse.outline, base,
                   changes)) {
    const std::lock_guard lock(ledger_.table->survey_mutex_);
    ledger_.table->unparsed_.insert({ledger_.container, offset});
  }
  if (ledger_.triage) parse.has_passed = ledger_.triage(object, parse.outline, changes);
  worker_.Lap(kLinks);
}

void LinkWriter::Flush() {
  if (objects_ == 0) return;
  for (size_t shard = 0; shard < pending_.size(); shard++) Flush(shard);
  ledger_.table->linking_objects_ += std::exchange(objects_, 0);
  ledger_.table->linking_bytes_ += std::exchange(bytes_, 0);
}

void LinkWriter::Flush(size_t index) {
  ObjectTable::Shard &shard = ledger_.table->shards_[index];
  std::vector<Pending> &notes = pending_[index];
  const std::lock_guard lock(shard.mutex);
  if (shard.records.size() - shard.stored >
      worker_.session.settings.MostAbsentIds() / ObjectTable::kShards) {
    ledger_.table->overfilled_by_ = ledger_.container;
    return notes.clear();
  }
  for (const Pending &note : notes) Prefetch(&shard.Home(note.hash));
  for (const Pending &note : notes) {
    uint32_t probe = note.hash;
    while (shard.Home(probe).number != 0 && shard.Home(probe).hash != note.hash) probe++;
    if (const uint32_t number = shard.Home(probe).number) {
      Prefetch(&shard.records[number - 1].id);
      Prefetch(&shard.records[number - 1].state);
    }
  }
  for (const Pending &note : notes) {
    Record &record = shard.FindOrAdd(note.id, note.hash);
    if (record.first_seen_in == 0) record.first_seen_in = note.seen_in;
    record.wanted_as |= Record::Bit(note.type);
    record.is_promised |= ledger_.container->is_promisor;
  }
  notes.clear();
}

}  // namespace git
