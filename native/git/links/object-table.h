// Every id that an object store holds or that its objects link to, noted as the objects pass.
//
// If each id that is linked to is also held, with the right type, then nothing can be missing and
// no object need be read again. Otherwise reachability.h finds out whether a ref needs it.
#pragma once

#include <deque>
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

// The threads of one task at a time may add to it. Between tasks, any number may read it.
class ObjectTable {
 public:
  // Starts a task. The container lives as long as the table.
  const Container &AddContainer(Container container);

  void AddSound(const Id &id, Type type, Place place);
  void AddUnsound(const Id &id);

  const Record *Find(const Id &id) const;
  bool Holds(const Id &id) const;  // a sound copy
  void ForEach(const std::function<void(const Record &)> &visit) const;
  bool has_unparsed_links() const { return !unparsed_.empty(); }
  // Whether git may be unable to parse the object there. All of a folder's loose objects share a
  // place.
  bool MayBeUnparsed(Place place) const { return unparsed_.contains(place); }
  // The container whose links named too many absent ids to note, if one did.
  const Container *overfilled_by() const { return overfilled_by_; }
  // The number of commits, trees and tags, and the work of reading them, in Progress's unit.
  uint64_t linking_objects() const { return linking_objects_; }
  uint64_t linking_work() const {
    return linking_bytes_ + linking_objects_ * Progress::kWorkPerObject;
  }

  // The loose ends (see Record::IsLooseEnd). They are cached, since many forks may share a store.
  const std::vector<const Record *> &LooseEnds() const;
  // An object is complete if it is sound, and neither it nor any below it links to a loose end.
  // False if that is not known.
  bool IsComplete(const Id &id) const;
  // Marks those of `records` that this store holds as complete, after a walk has shown them to be.
  void LearnComplete(const RecordSet &records) const;
  bool has_shortcuts() const;

 private:
  friend class LinkWriter;
  static constexpr size_t kShards = 64;

  // The table is sharded, so that threads seldom contend and no one allocation grows large.
  struct Shard {
    struct Slot {
      uint32_t hash;
      uint32_t number;  // a record's position plus one, or 0
    };

    // The first slot that a hash may be in.
    Slot &Home(uint32_t hash) { return slots[hash & (slots.size() - 1)]; }
    size_t PositionOf(const Id &id, uint32_t hash) const;  // of its slot, or of a free one
    Record &FindOrAdd(const Id &id, uint32_t hash);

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

  Survey &Surveyed() const;  // with survey_mutex_ held
  static Hash HashOf(const Id &id);
  void Update(const Id &id, Record::State state, auto change);

  std::array<Shard, kShards> shards_;
  std::deque<Container> containers_;
  std::set<Place> unparsed_;  // added to under survey_mutex_
  std::atomic<const Container *> overfilled_by_ = nullptr;
  std::atomic<uint64_t> linking_objects_ = 0, linking_bytes_ = 0;
  mutable std::mutex survey_mutex_;
  mutable std::optional<Survey> survey_;
};

// Where the check of one container notes its objects. Without a table it notes nothing.
struct Ledger {
  // A further check of each commit, tree and tag, which says whether the object passes. A tree
  // whose base has passed comes with `changes`: the positions in its outline of the entries that
  // are new.
  using Triage = std::function<bool(const Object &, const Outline &, const Changes *changes)>;

  ObjectTable *table = nullptr;
  const Container *container = nullptr;
  Triage triage;  // or none

  Ledger() = default;
  Ledger(ObjectTable *to, Container from)
      : table(to), container(to ? &to->AddContainer(std::move(from)) : nullptr) {}

  void Sound(const Id &id, Type type, uint64_t offset = 0) const {
    if (table) table->AddSound(id, type, {container, offset});
  }
  void Unsound(const Id &id) const {
    if (table && container->is_visible) table->AddUnsound(id);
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
  void Note(const Object &object, uint64_t offset, Parse &parse, const KnownTree &base);
  // Hands over what it has gathered. This does not throw.
  void Flush();

 private:
  struct Pending {
    Id id;
    uint32_t hash, seen_in;
    Type type;
  };

  void Flush(size_t shard);

  Worker &worker_;
  const Ledger &ledger_;
  std::array<std::vector<Pending>, ObjectTable::kShards> pending_;
  Changes changes_;
  uint64_t objects_ = 0, bytes_ = 0;
};

}  // namespace git
