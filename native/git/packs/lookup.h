// Reads single objects by id, out of order: for the sampler, and for a walk from the refs.
#pragma once

#include <list>
#include <map>

#include "git/links/object-table.h"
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
  SharedObject Read(const Id &id, Place place);
  // Reads the pack entry at entry.offset, and fills in the header fields and the end of `entry`.
  SharedObject Read(const Container &pack, Entry &entry);

 private:
  struct OpenPack {
    explicit OpenPack(const std::string &path) : file(path, File::Mode::kRead) {}
    File file;
    Window window{file, 4 * kKiB};
  };

  struct Step {
    const Container *pack;
    Entry entry;
    Place place() const { return {pack, entry.offset}; }
  };

  Place Locate(const Id &id);
  OpenPack &Open(const Container &pack);
  SharedObject ReadLoose(const Container &folder, const Id &id);
  SharedObject Descend(std::deque<Step> &chain);
  SharedObject Build(Step &step, const Object *base);
  SharedObject Recall(Place place);
  void Remember(Place place, const SharedObject &object);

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
