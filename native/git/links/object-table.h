// Every id that an object store holds or that its objects link to, noted as the objects pass.
//
// If each id that is linked to is also held, with the right type, then nothing can be missing and
// no object need be read again. Otherwise reachability.h finds out whether a ref needs it.
#pragma once

#include <deque>
#include <random>
#include <set>
#include <unordered_set>

#include "git/links/links.h"

namespace git {

// A pack, or a folder of loose objects.
struct Container {
  std::string path;
  ObjectFormat format;
  bool is_loose = false;
  bool is_visible = true;    // git can find objects in it; a pack needs an index for that
  bool is_promisor = false;  // what its objects link to may be left on a remote
  bool is_lost = false;      // git finds the pack but will not open it; see GitWouldOpen()
};

// Where an object is stored.
struct Place {
  const Container *container = nullptr;
  uint64_t offset = 0;  // in a pack

  auto operator<=>(const Place &) const = default;
};

struct Record {
  // From worst to best.
  enum class State : uint8_t {
    kAbsent,
    kInvisible,  // a sound copy lies where git cannot see it
    kLost,       // a sound copy lies in a lost pack, where a walk can still follow its links
    kUnsound,    // git would serve it, but it is damaged or could not be checked
    kSound,
  };

  Id id;
  Place place = {};
  // A hint: the low bits of the offset of the first tree that was seen to link to it.
  uint32_t first_seen_in = 0;
  State state = State::kAbsent;
  Type type = Type::kBlob;       // if it is sound
  uint8_t wanted_as : 4 = 0;     // one bit for each type that links give it
  bool is_promised : 1 = false;  // an object in a promisor pack links to it

  static constexpr uint8_t Bit(Type type) { return 1 << TypeIndex(type); }

  bool IsReadable() const { return state == State::kSound || state == State::kLost; }
  bool IsMistyped(uint8_t types) const { return IsReadable() && (types & ~Bit(type)) != 0; }
  bool MayBeInTree() const { return wanted_as & (Bit(Type::kTree) | Bit(Type::kBlob)); }
  // Whether an object of the store links to this one, and the store itself cannot supply it.
  bool IsLooseEnd() const { return wanted_as && (state != State::kSound || IsMistyped(wanted_as)); }
};

using RecordSet = std::unordered_set<const Record *>;

// Only one task's threads may add to the table at once. Between such tasks, any thread may read it.
class ObjectTable {
 public:
  // Adds the container that a task is about to check. It lives as long as the table.
  const Container &AddContainer(Container container) {
    survey_.reset();
    return containers_.emplace_back(std::move(container));
  }

  // Notes one copy of an object, unless the table has a better one.
  void Add(const Record &copy) {
    const auto [index, hash] = HashOf(copy.id);
    Shard &shard = shards_[index];
    const std::lock_guard lock(shard.mutex);
    Record &record = shard.FindOrAdd(copy.id, hash);
    if (copy.state < record.state) return;
    shard.stored += record.state == Record::State::kAbsent;
    record.state = copy.state;
    // Of two containers the later is kept, since `git gc` may have removed the other. Within one
    // the first copy is kept, since a later one may be a delta on it.
    if (!copy.place.container || copy.place.container == record.place.container) return;
    record.type = copy.type;
    record.place = copy.place;
  }

  const Record *Find(const Id &id) const {
    const auto [index, hash] = HashOf(id);
    const Shard &shard = shards_[index];
    const auto has_id = [&](const Record &record) { return record.id == id; };
    const uint32_t number = shard.slots[shard.Probe(hash, has_id)].number;
    return number == 0 ? nullptr : &shard.records[number - 1];
  }

  // Whether the store has a sound copy of the object.
  bool Holds(const Id &id) const {
    const Record *const record = Find(id);
    return record && record->state == Record::State::kSound;
  }

  void ForEach(auto visit) const {
    for (const Shard &shard : shards_) std::ranges::for_each(shard.records, visit);
  }

  // Where git may be unable to parse an object. All of a folder's loose objects share a place.
  std::set<Place> unparsed;
  // The container whose links named too many absent ids to note, if one did.
  std::atomic<const Container *> overfilled_by = nullptr;
  // The number of commits, trees and tags, and the work of reading them, in Progress's unit.
  std::atomic<uint64_t> linking_objects = 0, linking_work = 0;

  // The loose ends (see Record::IsLooseEnd). They are cached, since many forks may share a store.
  const std::vector<const Record *> &LooseEnds() const {
    const std::lock_guard lock(mutex_);
    return Surveyed().loose_ends;
  }

  // An object is complete if it is sound, and neither it nor any below it links to a loose end.
  // False if that is not known.
  bool IsComplete(const Id &id) const {
    const Record *const record = Find(id);
    if (!record || record->state != Record::State::kSound) return false;
    if (record->type == Type::kBlob) return true;
    const std::lock_guard lock(mutex_);
    const Survey &survey = Surveyed();
    return (survey.trees_are_complete &&
            (record->type == Type::kTree || survey.loose_ends.empty())) ||
           survey.complete.contains(record);
  }

  // Marks those of `records` that this store holds as complete, after a walk has shown them to be.
  void LearnComplete(const RecordSet &records) const {
    const std::lock_guard lock(mutex_);
    for (const Record *other : records) {
      if (Holds(other->id)) Surveyed().complete.insert(Find(other->id));
    }
  }

  bool has_shortcuts() const {
    const std::lock_guard lock(mutex_);
    return !Surveyed().complete.empty();
  }

 private:
  friend class LinkWriter;
  static constexpr size_t kShards = 64;

  // The table is sharded, so that threads seldom contend and no one allocation grows large.
  struct Shard {
    struct Slot {
      uint32_t hash;
      uint32_t number;  // a record's position plus one, or 0
    };

    // Linear probing: the first slot for this hash that is free, or whose record `is_wanted`.
    size_t Probe(uint32_t hash, auto is_wanted) const {
      for (size_t position = hash;; position++) {
        const Slot &slot = slots[position &= slots.size() - 1];
        if (slot.number == 0) return position;
        if (slot.hash == hash && is_wanted(records[slot.number - 1])) return position;
      }
    }

    Record &FindOrAdd(const Id &id, uint32_t hash) {
      if (4 * records.size() >= 3 * slots.size()) {
        for (const Slot slot : std::exchange(slots, std::vector<Slot>(2 * slots.size()))) {
          if (slot.number != 0) slots[Probe(slot.hash, [](auto &) { return false; })] = slot;
        }
      }
      Slot &slot = slots[Probe(hash, [&](const Record &record) { return record.id == id; })];
      if (slot.number == 0) {
        records.push_back({id});
        slot = {hash, static_cast<uint32_t>(records.size())};
      }
      return records[slot.number - 1];
    }

    std::mutex mutex;
    std::deque<Record> records;
    std::vector<Slot> slots = std::vector<Slot>(16);
    size_t stored = 0;  // records that are not kAbsent
  };

  struct Hash {
    uint32_t shard, within;
  };

  struct Survey {
    std::vector<const Record *> loose_ends;
    bool trees_are_complete;
    RecordSet complete = {};
  };

  // The survey of the loose ends, which is made on first use. `mutex_` must be held.
  Survey &Surveyed() const {
    if (survey_) return *survey_;
    Survey survey{{}, unparsed.empty()};
    ForEach([&survey](const Record &record) {
      if (!record.IsLooseEnd()) return;
      survey.loose_ends.push_back(&record);
      survey.trees_are_complete &= !record.MayBeInTree();
    });
    return survey_.emplace(std::move(survey));
  }

  // A link may name any id at all, so a secret key keeps a crafted tree from crowding one slot.
  static Hash HashOf(const Id &id) {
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

  std::array<Shard, kShards> shards_;
  std::deque<Container> containers_;
  mutable std::mutex mutex_;  // for the survey, and for adding to `unparsed`
  mutable std::optional<Survey> survey_;
};

}  // namespace git
