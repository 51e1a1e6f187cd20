// A pack that is being checked: the state that the two passes over it share.
#pragma once

#include <deque>

#include "git/hashing/trailer.h"
#include "git/links/ledger.h"
#include "git/packs/entry.h"

namespace git {

// Inflated entries that the first pass keeps so that the second need not inflate them again.
class EntryCache {
 public:
  explicit EntryCache(Session &session) : session_(session) {}
  ~EntryCache() { Clear(); }

  // Room for an entry's bytes, or null once the budget is spent. Only a whole object is hashed in
  // place, and so has a Content's headroom.
  uint8_t *Allocate(const Entry &entry) {
    const uint64_t size = entry.size, headroom = IsDelta(entry.type) ? 0 : Content::kHeadroom;
    if (size >= refused_size_.load(std::memory_order_relaxed)) return nullptr;
    const uint64_t most = session_.settings.CacheBytes();
    const size_t needed = headroom + size;
    const std::lock_guard lock(mutex_);
    if (needed > unused_.size()) {
      const uint64_t block_bytes = std::max<uint64_t>(needed, std::min(most / 16, kMiB));
      if (reserved_ + block_bytes > most || !session_.storage.Reserve(block_bytes)) {
        refused_size_ = size;
        return nullptr;
      }
      reserved_ += block_bytes;
      uint8_t *const block = blocks_.emplace_back(new uint8_t[block_bytes]).get();
      if (block_bytes - needed <= unused_.size()) return block + headroom;
      unused_ = {block, static_cast<size_t>(block_bytes)};
    }
    uint8_t *const room = unused_.data() + headroom;
    unused_ = unused_.subspan(needed);
    return room;
  }

  // Frees the cache. Call it only once no entry will be read again.
  void Clear() {
    blocks_.clear();
    unused_ = {};
    session_.storage.Release(std::exchange(reserved_, 0));
  }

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
  // Entries per unit of parallel work. Each visit to an entry misses the cache, so threads help.
  static constexpr size_t kEntriesPerStretch = 16384;

  Session &session;
  const File &file;
  const uint64_t start;  // which in a bundle is not 0
  const ObjectFormat format;
  Findings &findings;
  const uint64_t first = start + kHeaderBytes;  // the first entry's offset
  uint64_t end = kOpenEnd;  // the trailer's offset, or kOpenEnd until that has arrived
  uint32_t declared_count = 0;
  bool is_served = true;  // git will read objects from it, rather than only index it
  Ledger ledger = {};

  // In file order. A deque, because no one allocation may grow with the number of objects.
  std::deque<Entry> entries = {};
  // On many cores the checksum takes longer than the first pass, and goes on beside the second.
  Trailer trailer{session.settings, file, start, format};
  EntryCache cache{session};
  std::atomic<uint64_t> expanded_bytes = 0;
  bool is_confirmed = false;  // the first pass has ended, so no entry is a mere guess

  // Reads the header of a pack that is all there. Throws if the file is too short to hold one.
  void ReadHeader() {
    if (file.size() < first + IdBytes(format)) {
      throw FileFault{Kind::kCorrupt, "the file is too short to hold a pack", file.path()};
    }
    end = file.size() - IdBytes(format);
    uint8_t header[kHeaderBytes];
    file.Read(start, header);
    const uint32_t version = Load32(header + 4);
    declared_count = Load32(header + 8);
    if (!TextOf(header).starts_with("PACK")) {
      Report(Kind::kCorrupt, "the pack does not start with \"PACK\"", start);
    } else if (version != 2 && version != 3) {
      Report(Kind::kCorrupt, "the pack has the unknown version " + std::to_string(version),
             start + 4);
    }
    // A count that cannot be true is damage, and is reported once the real one is known.
    constexpr uint64_t kShortestEntry = 9;
    if (declared_count <= (end - first) / kShortestEntry) CheckCount(declared_count);
  }

  void Report(Kind kind, std::string message, uint64_t offset, std::string id = {}) {
    findings.Add({kind, std::move(message), file.path(), offset, std::move(id)});
  }

  bool FinishTrailer(Worker &worker) { return trailer.Finish(worker, end, findings); }

  // Every entry ends in Finish() or Fail(). Finish() adds any attack to the findings at once.
  void Finish(Entry &entry, const Digest &digest) {
    entry.id = digest.id;
    entry.state = Entry::State::kHashed;
    if (is_confirmed) ledger.Sound(entry.id, digest.type, entry.offset);
    if (const char *attack = digest.DescribeAttack()) {
      Report(Kind::kCollision, attack, entry.offset, entry.id.Hex(format));
    }
  }

  void Fail(Entry &entry, const Fault &fault) {
    entry.state = Entry::State::kFailed;
    findings.Add({fault.kind, fault.message, file.path(), entry.offset, {}, fault.limit});
  }

  // Ends the first pass, which may have hashed some bytes that only looked like entries.
  void ConfirmEntries() {
    is_confirmed = true;
    for (const Entry &entry : entries) {
      session.ThrowIfCancelled();
      if (entry.IsHashed()) ledger.Sound(entry.id, entry.type, entry.offset);
    }
    findings.Withdraw(Kind::kCollision, [this](const Finding &finding) {
      return finding.offset &&
             !std::ranges::binary_search(entries, *finding.offset, {}, &Entry::offset);
    });
  }

  void CheckCount(uint64_t count) const {
    if (count <= session.settings.max_objects) return;
    const std::string limit = std::to_string(session.settings.max_objects);
    throw FileFault{Kind::kUnchecked, "the pack has more objects than the limit of " + limit,
                    file.path(), "maxObjects"};
  }

  // Adds to the total size of the deltas' results, and throws a FileFault if that passes the limit.
  void Expand(uint64_t bytes) {
    if (bytes == 0) return;
    const uint64_t total = expanded_bytes.fetch_add(bytes, std::memory_order_relaxed) + bytes;
    const uint64_t limit = session.settings.MostExpansion(file.size());
    if (total <= limit) return;
    throw FileFault{Kind::kUnchecked,
                    PastLimit("the pack's deltas expand to at least", total, limit), file.path(),
                    "maxExpandedSize"};
  }
};

}  // namespace git
