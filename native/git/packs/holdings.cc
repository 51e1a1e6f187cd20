#include "git/packs/holdings.h"

namespace git {

void Holdings::AddLoose(Container folder, std::deque<Id> ids) {
  if (ids.empty()) return;
  std::sort(ids.begin(), ids.end());
  folders_.push_back({std::move(folder), std::move(ids)});
}

void Holdings::AddPack(Container pack, std::string index_path) {
  packs_.push_back({std::move(pack), std::move(index_path)});
}

PackIndex &Holdings::IndexedPack::Index() {
  if (!index) {
    file = std::make_unique<File>(index_path, File::Mode::kRead);
    index = std::make_unique<PackIndex>(*file, container.format, 0);
  }
  return *index;
}

void Holdings::ForEachCopy(const Session &session, const std::deque<Id> &ids,
                           const std::function<void(size_t, Place)> &visit) {
  // One search in an index's file takes as long as reading this many of its records in order.
  constexpr uint64_t kRecordsPerSearch = 400;
  auto next = ids.begin();
  // Matches a container's ids against `ids`. It must be called in ascending order of id.
  const auto meet = [&](const Id &id, Place place) {
    session.ThrowIfCancelled();
    if (next != ids.end() && *next < id) next = std::lower_bound(next, ids.end(), id);
    if (next != ids.end() && *next == id) visit(next - ids.begin(), place);
  };
  for (const Folder &folder : folders_) {
    next = ids.begin();
    for (const Id &id : folder.ids) meet(id, {&folder.container});
  }
  for (IndexedPack &pack : packs_) {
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

std::optional<Place> Holdings::Find(const Id &id) {
  for (const Folder &folder : folders_) {
    if (std::binary_search(folder.ids.begin(), folder.ids.end(), id)) return {{&folder.container}};
  }
  for (IndexedPack &pack : packs_) {
    if (const auto offset = pack.Index().OffsetOf(id)) return {{&pack.container, *offset}};
  }
  return std::nullopt;
}

}  // namespace git
