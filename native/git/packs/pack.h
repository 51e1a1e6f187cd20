// A pack that is being checked: the state that the two passes over it share.
#pragma once

#include <deque>

#include "git/hashing/hasher.h"
#include "git/links/object-table.h"
#include "git/packs/entry.h"

namespace git {

// Inflated entries that the first pass keeps so that the second need not inflate them again.
class EntryCache {
 public:
  explicit EntryCache(Session &session) : session_(session) {}
  ~EntryCache() { Clear(); }

  // Room for an entry's bytes, or null once the budget is spent. Only a whole object is hashed in
  // place, and so has a Content's headroom.
  uint8_t *Allocate(const Entry &entry);
  // Frees the cache. Call it only once no entry will be read again.
  void Clear();

 private:
  Session &session_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<uint8_t[]>> blocks_;
  std::span<uint8_t> unused_;
  uint64_t reserved_ = 0;
  std::atomic<uint64_t> refused_size_ = UINT64_MAX;
};

struct Pack {
  static constexpr size_t kHeaderBytes = 12;

  // The pack starts at `start`, which in a bundle is not 0. Throws if it is too short to be one.
  Pack(Session &session, const File &file, uint64_t start, ObjectFormat format, Findings &findings);
  // A pack that is still arriving, of which only the header is known.
  Pack(Session &session, const File &file, ObjectFormat format, uint32_t count, Findings &findings,
       uint64_t start = 0);

  Session &session;
  const File &file;
  const uint64_t start;
  const ObjectFormat format;
  Findings &findings;
  const uint64_t first = start + kHeaderBytes;  // the first entry's offset
  uint64_t end = kOpenEnd;  // the trailer's offset, or kOpenEnd until that has arrived
  uint32_t declared_count;
  bool is_served = true;  // git will read objects from it, rather than only index it
  Ledger ledger;

  // In file order. A deque, because no one allocation may grow with the number of objects.
  std::deque<Entry> entries;
  // On many cores the checksum takes longer than the first pass, and goes on beside the second.
  std::optional<TrailerCheck> unfinished_trailer;
  Trailer trailer;
  EntryCache cache{session};
  std::atomic<uint64_t> expanded_bytes = 0;

  // Does nothing if the trailer is known.
  void FinishTrailer(Worker &worker);
  // Every entry ends in Finish() or Fail(). Finish() adds any attack to the findings at once.
  void Finish(Entry &entry, const Digest &digest);
  void Fail(Entry &entry, const Fault &fault);
  // Ends the first pass, which may have hashed some bytes that only looked like entries.
  void ConfirmEntries();
  void CheckCount(uint64_t count) const;
  // Adds to the total size of the deltas' results, and throws a FileFault if that passes the limit.
  void Expand(uint64_t bytes);

 private:
  bool confirmed_ = false;
};

}  // namespace git
