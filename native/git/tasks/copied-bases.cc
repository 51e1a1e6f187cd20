#include "git/tasks/tasks.h"

namespace git {
namespace {

// The whole objects among `offsets` that ref deltas name and that no delta follows, with their ids.
std::map<uint64_t, Id> LikelyCopies(Session &session, const PackFiles &files, ObjectFormat format,
                                    const std::set<uint64_t> &offsets) {
  const File pack(files.path, File::Mode::kRead), index_file(files.index_path, File::Mode::kRead);
  PackIndex index(index_file, format, kPieceBytes);
  Window window(pack, 0);
  std::map<uint64_t, Id> copies;
  std::set<Id> bases;
  uint64_t last_delta = 0;
  for (uint32_t position = 0; position < index.count(); position++) {
    session.ThrowIfCancelled();
    const IndexRecord record = index.At(position);
    Entry entry{record.offset.value_or(pack.size())};
    entry.ReadHeader(window, pack.size(), format);
    if (IsDelta(entry.type)) last_delta = std::max(last_delta, entry.offset);
    if (entry.type == Type::kRefDelta) bases.insert(entry.id);
    if (offsets.contains(entry.offset)) copies.emplace(entry.offset, record.id);
  }
  std::erase_if(copies, [&](const auto &copy) {
    return copy.first <= last_delta || !bases.contains(copy.second);
  });
  return copies;
}

}  // namespace

std::vector<uint64_t> FindCopiedBases(Session &session, const PackFiles &files, Holdings &holdings,
                                      const std::set<uint64_t> &offsets) {
  const Container pack{files.path, files.format.value_or(ObjectFormat::kSha1)};
  std::vector<uint64_t> found;
  session.Run(1, [&](Worker &worker) {
    worker.sole_activity = kOther;
    Lookup lookup = holdings.LookupFor(worker);
    // An object that cannot be read is not proved to be a copy, so it still counts as pushed.
    try {
      for (const auto &[offset, id] : LikelyCopies(session, files, pack.format, offsets)) {
        if (!holdings.Find(id)) continue;
        const SharedObject pushed = lookup.Read(id, {&pack, offset});
        if (AreEqual(session, *pushed, *lookup.Read(id))) found.push_back(offset);
      }
    } catch (const Finding &) {
    }
  });
  return found;
}

}  // namespace git
