// The first pass over a pack whose index says where the entries are.
#include "git/packs/entry-reader.h"
#include "git/packs/passes.h"

namespace git {

void ReadListedEntries(Pack &pack) {
  constexpr size_t kEntriesPerTurn = 4096;
  constexpr uint64_t kPackBytesPerThread = 256 * kKiB;  // less does not repay starting a thread
  std::deque<Entry> &entries = pack.entries;
  // A pack that was cut short has no trailer, and its objects run to the end of the file.
  const uint64_t end = entries.back().offset < pack.end ? pack.end : pack.file.size();
  std::atomic<size_t> next = 0;
  pack.session.Run(1 + pack.file.size() / kPackBytesPerThread, [&](Worker &worker) {
    if (worker.is_first)
      pack.trailer.Advance(worker, pack.end, [&] { return next >= entries.size(); });
    EntryReader reader(pack, worker);
    for (size_t from; (from = next.fetch_add(kEntriesPerTurn)) < entries.size();) {
      for (size_t i = from; i < std::min(from + kEntriesPerTurn, entries.size()); i++) {
        Entry &entry = entries[i];
        entry.end = std::min(i + 1 < entries.size() ? entries[i + 1].offset : end, end);
        try {
          if (entry.offset >= end) ThrowCorrupt("the pack ends before this object");
          pack.Expand(reader.Read(entry, entry.end));
        } catch (const Fault &fault) {
          pack.Fail(entry, fault);
        }
      }
    }
  });
}

}  // namespace git
