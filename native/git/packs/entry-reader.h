// One thread's part in the first pass over a pack.
#pragma once

#include "git/hashing/intake.h"
#include "git/objects/delta.h"
#include "git/packs/pack.h"

namespace git {

class EntryReader {
 public:
  EntryReader(Pack &pack, Worker &worker)
      : window(pack.file, 2 * kPieceBytes),
        intake(worker, pack.format, pack.ledger),
        pack_(pack),
        worker_(worker) {}

  Window window;
  Intake intake;

  // Reads the entry at entry.offset, which must end by `limit`. A whole object that has to be
  // inflated joins the queue, and its entry must stay in place until it is hashed. Returns the size
  // of a delta's result, if that was seen.
  uint64_t Read(Entry &entry, uint64_t limit) {
    pack_.session.ThrowIfCancelled();
    entry.ReadHeader(window, limit, pack_.format);
    if (entry.is_overlong && pack_.is_served) {
      ThrowCorrupt("the object's size is padded to a length that git cannot read");
    }
    EntryData data(worker_, window, entry, limit);
    const bool listed = entry.end != 0, is_delta = IsDelta(entry.type);
    // With an index, a delta is inflated now only if it can be cached. That exposes a bomb early.
    if ((!listed || is_delta) && WorthKeeping(entry)) entry.kept = pack_.cache.Allocate(entry);
    const uint64_t result_size =
        is_delta && (!listed || entry.kept) ? InflateDelta(entry, data) : 0;
    if (!listed && !is_delta) {
      intake.Add(data, entry.type, entry.offset, nullptr, /*is_base=*/false,
                 [this, &entry](const Digest &digest, auto &) { pack_.Finish(entry, digest); });
    }
    TakeCrc(entry);
    return result_size;
  }

 private:
  // Whether to cache an entry for the second pass. If not all fit, only small deltas are cached:
  // each is needed again, unlike most whole objects, and short streams inflate slowest per byte.
  bool WorthKeeping(const Entry &entry) const {
    // A pack inflates to about twice its size, and seldom to more than this.
    constexpr uint64_t kLikelyInflation = 4;
    // Most deltas are far smaller than the mean, so one may take many times an entry's equal share.
    constexpr uint64_t kMostShares = 16;
    const Settings &settings = pack_.session.settings;
    if (entry.size > settings.WholeBytes()) return false;
    // The size of a pack that is still arriving is guessed from its count.
    const uint64_t count = pack_.declared_count;
    const uint64_t pack_bytes = pack_.end == kOpenEnd ? count * kKiB : pack_.end - pack_.first;
    if (pack_bytes <= settings.CacheBytes() / kLikelyInflation) return true;
    const uint64_t share = settings.CacheBytes() / std::max<uint64_t>(count, 1);
    return IsDelta(entry.type) && entry.size <= kMostShares * share;
  }

  uint64_t InflateDelta(Entry &entry, EntryData &data) {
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

  void TakeCrc(Entry &entry) {
    for (uint64_t offset = entry.offset; offset < entry.end;) {
      pack_.session.ThrowIfCancelled();
      const Bytes piece = window.At(offset, 1, entry.end);
      entry.crc = Crc32(entry.crc, piece);
      offset += piece.size();
    }
    worker_.Lap(kReading);
  }

  Pack &pack_;
  Worker &worker_;
};

}  // namespace git
