// The two passes over a pack.
//
// The first fills Pack::entries and begins its checksum. It reads the file in order, takes each
// entry's CRC, and inflates only what it must or what it has room to keep. The second walks the
// tree of deltas under each whole object, depth first, so that every base is built once and every
// delta applied once, however deep the chains are.
#pragma once

#include "git/hashing/intake.h"
#include "git/packs/pack.h"

namespace git {

// The first pass without an index. Only inflating an entry shows where the next one starts.
void ScanEntries(Pack &pack);

// The same for a pack that is arriving, up to its declared count: adds the entries that start in
// [from, to), of which the last may wait for more of the file. Any fault ends the work. One of the
// threads first does `side_job`.
void ScanStretch(Pack &pack, uint64_t from, uint64_t to,
                 const std::function<void(Worker &)> &side_job);

// The first pass for a pack whose index has supplied the entries' offsets, in order.
void ReadListedEntries(Pack &pack);

// The second pass: hashes every entry that is not hashed yet and can be, and finishes the checksum.
void ResolveEntries(Pack &pack);

// One thread's part in the first pass.
class EntryReader {
 public:
  EntryReader(Pack &pack, Worker &worker);

  // Reads the entry at entry.offset, which must end by `limit`. A whole object that has to be
  // inflated joins the queue, and its entry must stay in place until it is hashed. Returns the size
  // of a delta's result, if that was seen.
  uint64_t Read(Entry &entry, uint64_t limit);

  Window &window() { return window_; }
  Intake &intake() { return intake_; }

 private:
  bool WorthKeeping(const Entry &entry) const;
  uint64_t InflateDelta(Entry &entry, EntryData &data);
  void TakeCrc(Entry &entry);

  Pack &pack_;
  Worker &worker_;
  Window window_;
  Intake intake_;
  const bool room_for_all_;
  const uint64_t fair_share_;
};

}  // namespace git
