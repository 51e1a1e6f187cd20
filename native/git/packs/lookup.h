// Reads single objects by id, out of order: for the sampler, and for a walk from the refs.
#pragma once

#include <list>
#include <map>
#include <set>

#include "git/links/object-table.h"
#include "git/objects/delta.h"
#include "git/objects/loose.h"
#include "git/packs/entry.h"

namespace git {

// Not thread-safe. Every failure is thrown as a Fault or a FileFault.
class Lookup {
 public:
  using Finder = std::function<std::optional<Place>(const Id &)>;
  // Called with the size of each entry or object before it is inflated or built. It may throw.
  using Meter = std::function<void(uint64_t bytes)>;

  Lookup(
      Worker &worker, Finder find, Meter meter = [](uint64_t) {})
      : worker_(worker), find_(std::move(find)), meter_(std::move(meter)) {}

  SharedObject Read(const Id &id) { return Read(id, Locate(id)); }

  SharedObject Read(const Id &id, Place place) {
    if (place.container->is_loose) return ReadLoose(*place.container, id);
    if (SharedObject object = Recall(place)) return object;
    Entry entry{place.offset};
    return Read(*place.container, entry);
  }

  // Reads the pack entry at entry.offset, and fills in the header fields and the end of `entry`.
  SharedObject Read(const Container &pack, Entry &entry) {
    std::deque<Entry> bases;
    std::deque<Step> chain = {{&pack, entry}};
    SharedObject object = Descend(chain, bases);
    for (; !chain.empty(); chain.pop_back()) {
      object = Build(chain.back(), object.get());
      Remember({chain.back().pack, chain.back().entry.offset}, object);
    }
    return object;
  }

 private:
  struct OpenPack {
    explicit OpenPack(const std::string &path) : file(path, File::Mode::kRead) {}
    File file;
    Window window{file, 4 * kKiB};
  };

  struct Step {
    const Container *pack;
    Entry &entry;
  };

  Place Locate(const Id &id) {
    const std::optional<Place> place = find_(id);
    if (!place) throw Fault{Kind::kUnchecked, "an object or a delta's base is not to be found"};
    return *place;
  }

  OpenPack &Open(const Container &pack) {
    // Many walks may run at once, in a process that is allowed 256 open files.
    constexpr size_t kMostOpenPacks = 8;
    if (open_.size() == kMostOpenPacks && !open_.contains(&pack)) open_.clear();
    return open_.try_emplace(&pack, pack.path).first->second;
  }

  SharedObject ReadLoose(const Container &folder, const Id &id) {
    const File file(LoosePath(folder.path, id.Hex(folder.format)), File::Mode::kRead);
    LooseObject object(worker_, file);
    meter_(object.size());
    return std::make_shared<Object>(Object{object.Materialize(worker_), object.type()});
  }

  // Adds the base of the chain's last entry, and so on, with `bases` to hold them. Returns the base
  // at hand that ends the chain, or null if it ends in a whole object.
  SharedObject Descend(std::deque<Step> &chain, std::deque<Entry> &bases) {
    std::set<Place> ref_bases;
    for (;;) {
      worker_.session.ThrowIfCancelled();
      auto &[pack, entry] = chain.back();
      OpenPack &open = Open(*pack);
      entry.ReadHeader(open.window, open.file.size(), pack->format);
      meter_(entry.size);
      if (!IsDelta(entry.type)) return nullptr;
      Place base{pack, entry.base_offset};
      if (entry.type == Type::kRefDelta) {
        base = Locate(entry.id);
        if (base.container->is_loose) return ReadLoose(*base.container, entry.id);
        if (!ref_bases.insert(base).second) ThrowCorrupt("the deltas form a cycle");
      }
      if (SharedObject object = Recall(base)) return object;
      chain.push_back({base.container, bases.emplace_back(Entry{base.offset})});
    }
  }

  SharedObject Build(Step &step, const Object *base) {
    OpenPack &open = Open(*step.pack);
    Content data =
        EntryData(worker_, open.window, step.entry, open.file.size()).Materialize(worker_);
    if (!base) return std::make_shared<Object>(Object{std::move(data), step.entry.type});
    DeltaResult result(worker_, data, base->content);
    meter_(result.size());
    return std::make_shared<Object>(Object{result.Materialize(worker_), base->type});
  }

  SharedObject Recall(Place place) {
    const auto found = recent_by_place_.find(place);
    if (found == recent_by_place_.end()) return nullptr;
    recent_.splice(recent_.begin(), recent_, found->second);
    return found->second->second;
  }

  void Remember(Place place, const SharedObject &object) {
    if (Recall(place)) return;
    recent_.emplace_front(place, object);
    recent_by_place_[place] = recent_.begin();
    recent_bytes_ += object->Weight();
    while (recent_bytes_ > worker_.session.settings.CacheBytes() / 2 && recent_.size() > 1) {
      recent_bytes_ -= recent_.back().second->Weight();
      recent_by_place_.erase(recent_.back().first);
      recent_.pop_back();
    }
  }

  Worker &worker_;
  const Finder find_;
  const Meter meter_;
  std::map<const Container *, OpenPack> open_;

  // An LRU cache of built objects, latest first. The next delta's base is likely to be among them.
  using Recent = std::list<std::pair<Place, SharedObject>>;
  Recent recent_;
  std::map<Place, Recent::iterator> recent_by_place_;
  uint64_t recent_bytes_ = 0;
};

}  // namespace git
