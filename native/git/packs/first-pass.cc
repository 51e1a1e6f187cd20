#include "git/packs/passes.h"

#include <utility>

#include "git/objects/delta.h"

namespace git {
namespace {

// A pack inflates to about twice its size, and seldom to more than this.
constexpr uint64_t kLikelyInflation = 4;
// One thread is started for each this many bytes of pack, since less does not repay its start.
constexpr uint64_t kPackBytesPerThread = 256 * kKiB;

// The size of a pack's entries. For a pack that is still arriving, it is guessed from the count.
uint64_t LikelyBytes(const Pack &pack) {
  return pack.end == kOpenEnd ? pack.declared_count * kKiB : pack.end - pack.first;
}

}  // namespace

EntryReader::EntryReader(Pack &pack, Worker &worker)
    : pack_(pack),
      worker_(worker),
      window_(pack.file, 2 * kPieceBytes),
      intake_(worker, pack.format, pack.ledger),
      room_for_all_(LikelyBytes(pack) <= pack.session.settings.CacheBytes() / kLikelyInflation),
      fair_share_(pack.session.settings.CacheBytes() / std::max(pack.declared_count, 1u)) {}

// Whether to cache an entry for the second pass. If not all fit, only small deltas are cached: each
// is needed again, unlike most whole objects, and short streams inflate slowest per byte.
bool EntryReader::WorthKeeping(const Entry &entry) const {
  // Most deltas are far smaller than the mean, so one may take many times an entry's equal share.
  constexpr uint64_t kMostShares = 16;
  if (entry.size > pack_.session.settings.WholeBytes()) return false;
  return room_for_all_ || (IsDelta(entry.type) && entry.size <= kMostShares * fair_share_);
}

uint64_t EntryReader::Read(Entry &entry, uint64_t limit) {
  pack_.session.ThrowIfCancelled();
  ReadHeader(window_, entry, limit, pack_.format);
  if (entry.is_overlong && pack_.is_served) {
    ThrowCorrupt("the object's size is padded to a length that git cannot read");
  }
  EntryData data(worker_, window_, entry, limit);
  const bool listed = entry.end != 0;
  // With an index, a delta is inflated now only if it can be cached. That exposes a bomb early.
  if (WorthKeeping(entry) && (!listed || IsDelta(entry.type))) {
    entry.kept = pack_.cache.Allocate(entry);
  }
  uint64_t result_size = 0;
  if (!listed || entry.kept) {
    if (IsDelta(entry.type)) {
      result_size = InflateDelta(entry, data);
    } else {
      intake_.Add(data, entry.type, entry.offset, nullptr, /*is_base=*/false,
                  [this, &entry](const Digest &digest, auto &) { pack_.Finish(entry, digest); });
    }
  }
  TakeCrc(entry);
  return result_size;
}

uint64_t EntryReader::InflateDelta(Entry &entry, EntryData &data) {
  std::optional<DeltaHeader> header;
  if (std::optional<Content> content = data.InMemory(worker_)) {
    header = DeltaHeader::Parse({content->data(), entry.size});
  } else {
    bool at_start = true;
    data.Stream([&](Bytes piece) {
      if (std::exchange(at_start, false)) header = DeltaHeader::Parse(piece);
    });
  }
  entry.state = Entry::State::kInflated;
  // A damaged or oversized delta counts as 0 here, and the second pass reports it.
  const bool plausible = header && header->result_size <= pack_.session.settings.max_delta_size;
  return plausible ? header->result_size : 0;
}

void EntryReader::TakeCrc(Entry &entry) {
  for (uint64_t offset = entry.offset; offset < entry.end;) {
    pack_.session.ThrowIfCancelled();
    const Bytes piece = window_.At(offset, 1, entry.end);
    entry.crc = Crc32(entry.crc, piece);
    offset += piece.size();
  }
  worker_.Lap(kReading);
}

void ReadListedEntries(Pack &pack) {
  constexpr size_t kEntriesPerTurn = 4096;
  std::deque<Entry> &entries = pack.entries;
  // A pack that was cut short has no trailer, and its objects run to the end of the file.
  const uint64_t end = entries.back().offset < pack.end ? pack.end : pack.file.size();
  for (size_t i = 0; i < entries.size(); i++) {
    pack.session.ThrowIfCancelled();
    entries[i].end = std::min(i + 1 < entries.size() ? entries[i + 1].offset : end, end);
  }
  std::atomic_flag trailer_taken;
  std::atomic<size_t> next = 0;
  pack.session.Run(1 + pack.file.size() / kPackBytesPerThread, [&](Worker &worker) {
    if (!trailer_taken.test_and_set()) {
      pack.unfinished_trailer->Advance(worker, [&] { return next >= entries.size(); });
    }
    EntryReader reader(pack, worker);
    for (size_t from; (from = next.fetch_add(kEntriesPerTurn)) < entries.size();) {
      for (size_t i = from; i < std::min(from + kEntriesPerTurn, entries.size()); i++) {
        Entry &entry = entries[i];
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
