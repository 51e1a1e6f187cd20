// The objects that a repository has already, in its own store and in its alternates.
#pragma once

#include "git/packs/lookup.h"
#include "git/packs/pack-index.h"

namespace git {

// Not thread-safe.
struct Holdings {
  struct Folder {
    Container container;
    std::deque<Id> ids;  // in order
  };

  struct IndexedPack {
    Container container;
    std::string index_path;
    std::unique_ptr<File> file = {};  // opened on first use
    std::unique_ptr<PackIndex> index = {};

    PackIndex &Index() {
      if (!file) file = std::make_unique<File>(index_path, File::Mode::kRead);
      if (!index) index = std::make_unique<PackIndex>(*file, container.format, 0);
      return *index;
    }
  };

  std::deque<Folder> folders;
  std::deque<IndexedPack> packs;

  // Calls visit(position, place) for each copy of each of the ids, which are in order.
  void ForEachCopy(const Session &session, const std::deque<Id> &ids, auto visit) {
    // One search in an index's file takes as long as reading this many of its records in order.
    constexpr uint64_t kRecordsPerSearch = 400;
    if (ids.empty()) return;  // No index need be opened.
    auto next = ids.begin();
    // Matches a container's ids against `ids`. It must be called in ascending order of id.
    const auto meet = [&](const Id &id, Place place) {
      session.ThrowIfCancelled();
      if (next != ids.end() && *next < id) next = std::lower_bound(next, ids.end(), id);
      if (next != ids.end() && *next == id) visit(next - ids.begin(), place);
    };
    for (const Folder &folder : folders) {
      next = ids.begin();
      for (const Id &id : folder.ids) meet(id, {&folder.container});
    }
    for (IndexedPack &pack : packs) {
      next = ids.begin();
      if (ids.size() * kRecordsPerSearch < pack.Index().count()) {
        for (const Id &id : ids) {
          if (const auto offset = pack.Index().OffsetOf(id)) meet(id, {&pack.container, *offset});
        }
        continue;
      }
      PackIndex in_order(*pack.file, pack.container.format, kPieceBytes);
      for (uint32_t position = 0; position < in_order.count(); position++) {
        const IndexRecord record = in_order.At(position);
        meet(record.id, {&pack.container, record.offset.value_or(0)});
      }
    }
  }

  std::optional<Place> Find(const Id &id) {
    for (const auto &[container, ids] : folders) {
      if (std::binary_search(ids.begin(), ids.end(), id)) return {{&container}};
    }
    for (IndexedPack &pack : packs) {
      if (const auto offset = pack.Index().OffsetOf(id)) return {{&pack.container, *offset}};
    }
    return std::nullopt;
  }

  Lookup LookupFor(Worker &worker) { return {worker, std::bind_front(&Holdings::Find, this)}; }
};

}  // namespace git
