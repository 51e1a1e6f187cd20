#include "git/packs/pack.h"

#include <cstring>
#include <utility>

namespace git {

uint8_t *EntryCache::Allocate(const Entry &entry) {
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

void EntryCache::Clear() {
  blocks_.clear();
  unused_ = {};
  session_.storage.Release(std::exchange(reserved_, 0));
}

Pack::Pack(Session &session, const File &file, ObjectFormat format, uint32_t count,
           Findings &findings, uint64_t start)
    : session(session),
      file(file),
      start(start),
      format(format),
      findings(findings),
      declared_count(count) {}

Pack::Pack(Session &session, const File &file, uint64_t start, ObjectFormat format,
           Findings &findings)
    : Pack(session, file, format, 0, findings, start) {
  end = file.size() - IdBytes(format);
  if (file.size() < first + IdBytes(format)) {
    throw FileFault{Kind::kCorrupt, "the file is too short to hold a pack", file.path()};
  }
  unfinished_trailer.emplace(session.settings, file, start, format);
  uint8_t header[kHeaderBytes];
  file.Read(start, header);
  const uint32_t version = Load32(header + 4);
  declared_count = Load32(header + 8);
  if (std::memcmp(header, "PACK", 4) != 0) {
    findings.Add({Kind::kCorrupt, "the pack does not start with \"PACK\"", file.path(), start});
  } else if (version != 2 && version != 3) {
    findings.Add({Kind::kCorrupt, "the pack has the unknown version " + std::to_string(version),
                  file.path(), start + 4});
  }
  // A count that cannot be true is damage, and is reported once the real one is known.
  constexpr uint64_t kShortestEntry = 9;
  if (declared_count <= (end - first) / kShortestEntry) CheckCount(declared_count);
}

void Pack::FinishTrailer(Worker &worker) {
  if (!unfinished_trailer) return;
  trailer = unfinished_trailer->Finish(worker, findings);
  unfinished_trailer.reset();
}

void Pack::Finish(Entry &entry, const Digest &digest) {
  entry.id = digest.id;
  entry.state = Entry::State::kHashed;
  if (confirmed_) ledger.Sound(entry.id, digest.type, entry.offset);
  if (const char *attack = digest.DescribeAttack()) {
    findings.Add({Kind::kCollision, attack, file.path(), entry.offset, entry.id.Hex(format)});
  }
}

void Pack::ConfirmEntries() {
  confirmed_ = true;
  for (const Entry &entry : entries) {
    session.ThrowIfCancelled();
    if (entry.state == Entry::State::kHashed) ledger.Sound(entry.id, entry.type, entry.offset);
  }
  findings.Withdraw(Kind::kCollision, [this](const Finding &finding) {
    return finding.offset &&
           !std::ranges::binary_search(entries, *finding.offset, {}, &Entry::offset);
  });
}

void Pack::Fail(Entry &entry, const Fault &fault) {
  entry.state = Entry::State::kFailed;
  findings.Add({fault.kind, fault.message, file.path(), entry.offset, {}, fault.limit});
}

void Pack::CheckCount(uint64_t count) const {
  if (count <= session.settings.max_objects) return;
  throw FileFault{
      Kind::kUnchecked,
      "the pack has more objects than the limit of " + std::to_string(session.settings.max_objects),
      file.path(), "maxObjects"};
}

void Pack::Expand(uint64_t bytes) {
  if (bytes == 0) return;
  const uint64_t total = expanded_bytes.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  const uint64_t limit = session.settings.MostExpansion(file.size());
  if (total <= limit) return;
  throw FileFault{Kind::kUnchecked, PastLimit("the pack's deltas expand to at least", total, limit),
                  file.path(), "maxExpandedSize"};
}

}  // namespace git
