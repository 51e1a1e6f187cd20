// The objects that a repository has already, in its own store and in its alternates.
#pragma once

#include "git/packs/lookup.h"
#include "git/packs/pack-index.h"

namespace git {

// Not thread-safe.
class Holdings {
 public:
  void AddLoose(Container folder, std::deque<Id> ids);
  void AddPack(Container pack, std::string index_path);
  bool empty() const { return folders_.empty() && packs_.empty(); }

  // Calls visit(position, place) for each copy of each of the ids, which are in order.
  void ForEachCopy(const Session &session, const std::deque<Id> &ids,
                   const std::function<void(size_t, Place)> &visit);
  std::optional<Place> Find(const Id &id);
  Lookup LookupFor(Worker &worker) { return {worker, std::bind_front(&Holdings::Find, this)}; }

 private:
  struct Folder {
    Container container;
    std::deque<Id> ids;  // in order
  };

  struct IndexedPack {
    Container container;
    std::string index_path;
    std::unique_ptr<File> file = {};  // opened on first use
    std::unique_ptr<PackIndex> index = {};

    PackIndex &Index();
  };

  std::deque<Folder> folders_;
  std::deque<IndexedPack> packs_;
};

}  // namespace git
