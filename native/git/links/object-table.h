// Every id that an object store holds or that its objects link to, noted as the objects pass.
//
// If each id that is linked to is also held, with the right type, then nothing can be missing and
// no object need be read again. Otherwise reachability.h finds out whether a ref needs it.
#pragma once

#include <deque>

#include "git/objects/inspector.h"

namespace git {

// A pack, or a folder of loose objects.
struct Container {
  std::string path;
  ObjectFormat format;
  bool is_loose = false;
  bool is_visible = true;    // git can find objects in it; a pack needs an index for that
  bool is_promisor = false;  // what its objects link to may be left on a remote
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
    kUnsound,    // git would serve it, but it is damaged or could not be checked
    kSound,
  };

  Id id;
  Place place = {};
  // A hint: the low bits of the offset of the first tree that was seen to link to it.
  uint32_t first_seen_in = 0;
  uint8_t marks = 0;  // for a walk
  State state = State::kAbsent;
  Type type = Type::kBlob;       // if it is sound
  uint8_t wanted_as : 4 = 0;     // one bit for each type that links give it
  bool is_promised : 1 = false;  // an object in a promisor pack links to it

  static constexpr uint8_t Bit(Type type) { return 1 << TypeIndex(type); }
};

// Any thread may add to it.
class ObjectTable {
 public:
  ObjectTable();

  // Between tasks only. The container lives as long as the table.
  const Container &AddContainer(Container container);

  void AddSound(const Id &id, Type type, Place place);
  void AddUnsound(const Id &id);

  // The rest is for when the threads have ended.
  Record *Find(const Id &id);
  Record &FindOrAdd(const Id &id);
  void ForEach(const std::function<void(Record &)> &visit);
  bool has_unparsed_links() const { return has_unparsed_links_; }

 private:
  friend class LinkWriter;
  static constexpr size_t kShards = 64;

  // Small parts, so that threads seldom meet and no one allocation grows large.
  struct Shard {
    struct Slot {
      uint32_t hash;
      uint32_t number;  // a record's position plus one, or 0
    };

    // The first slot that a hash may be in.
    Slot &Home(uint32_t hash) { return slots[hash & (slots.size() - 1)]; }
    Slot &SlotOf(const Id &id, uint32_t hash);
    Record &FindOrAdd(const Id &id, uint32_t hash);

    std::mutex mutex;
    std::deque<Record> records;
    std::vector<Slot> slots = std::vector<Slot>(16);
  };

  struct Hash {
    uint32_t shard, within;
  };

  Hash HashOf(const Id &id) const;
  void Update(const Id &id, auto change);

  std::array<uint64_t, 4> key_;
  std::array<Shard, kShards> shards_;
  std::deque<Container> containers_;
  std::atomic<bool> has_unparsed_links_ = false;
};

// Where the check of one container notes its objects. Without a table it notes nothing.
struct Ledger {
  ObjectTable *table = nullptr;
  const Container *container = nullptr;

  Ledger() = default;
  Ledger(ObjectTable *to, Container from)
      : table(to), container(to ? &to->AddContainer(std::move(from)) : nullptr) {}

  // Adds the inspector that notes links, if there is a table and git can see the container.
  void NoteLinks(Inspectors &inspectors) const;
  void Sound(const Id &id, Type type, uint64_t offset = 0) const {
    if (table) table->AddSound(id, type, {container, offset});
  }
  void Unsound(const Id &id) const {
    if (table && container->is_visible) table->AddUnsound(id);
  }
};

}  // namespace git
