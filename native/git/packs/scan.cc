// Finding the entries of a pack that has no index, on all threads.
//
// The entries form a chain: each starts where the stream before it ends. To follow it in parallel
// the file is cut into segments. A thread guesses where its segment's first entry starts and reads
// on from there. The true chain is then joined up in order. Where it arrives exactly at a guessed
// start, everything read from that start is right and is adopted; where it does not, the guess is
// thrown away and the chain reads the segment itself. So a wrong guess costs only time.
#include "git/packs/entry-reader.h"
#include "git/packs/guess.h"
#include "git/packs/passes.h"

namespace git {
namespace {

// An exception takes about as long as inflating this many bytes.
constexpr int64_t kEffortOfAFault = 8 * kKiB;

// Each thread gets many segments, so that all threads finish at about the same time.
constexpr uint64_t kSegmentsPerThread = 64;

// The shortest segment of an arriving pack. Each segment costs a guess and drains the hash queue.
constexpr uint64_t kShortestInStretch = kMiB;

struct Segment {
  std::deque<Entry> entries;
  Counts counts;
  uint64_t expanded_bytes = 0;
};

class Scanner {
 public:
  Scanner(Pack &pack, uint64_t from, uint64_t to) : pack_(pack), from_(from), to_(to) {}

  void Scan() {
    pack_.session.Run(segment_count_, [this](Worker &worker) {
      // Of an arriving pack, only the bytes before this stretch are sure to precede the trailer.
      const auto is_all_taken = [this] { return next_to_take_ >= segment_count_; };
      if (worker.is_first) pack_.trailer.Advance(worker, is_arriving_ ? from_ : to_, is_all_taken);
      Work(worker);
    });
  }

 private:
  uint64_t SegmentStart(size_t index) const {
    return std::min(from_ + index * segment_bytes_, to_);
  }

  void Work(Worker &worker) {
    EntryReader reader(pack_, worker);
    for (size_t index; (index = next_to_take_++) < segment_count_;) {
      std::unique_ptr<Segment> segment = std::make_unique<Segment>();
      if (chain_ < SegmentStart(index)) Guess(worker, reader, index, *segment);

      // Segments are joined in order, by one thread at a time: whichever finds nobody else joining.
      std::unique_lock lock(mutex_);
      finished_[index] = std::move(segment);
      if (std::exchange(joining_, true)) continue;
      for (; next_to_join_ < segment_count_ && finished_[next_to_join_]; next_to_join_++) {
        segment = std::move(finished_[next_to_join_]);
        lock.unlock();
        reader.intake.FinishAfter(
            [&] { Join(worker, reader, SegmentStart(next_to_join_ + 1), *segment); });
        lock.lock();
      }
      joining_ = false;
    }
  }

  void Guess(Worker &worker, EntryReader &reader, size_t index, Segment &segment) {
    const uint64_t end = SegmentStart(index + 1);
    auto allowance = static_cast<int64_t>(segment_bytes_);
    std::swap(worker.counts, segment.counts);
    for (uint64_t from = SegmentStart(index); segment.entries.empty() && chain_ <= from;) {
      const std::optional<uint64_t> start =
          GuessEntryStart(worker, reader.window, pack_.format, from, end, allowance);
      worker.Lap(kReading);
      if (!start) break;
      const uint64_t effort = worker.inflater.effort;
      reader.intake.FinishAfter([&] { ReadOn(reader, *start, index, segment); });
      allowance -= kEffortOfAFault + worker.inflater.effort - effort;
      from = *start + 1;
    }
    std::swap(worker.counts, segment.counts);
  }

  void ReadOn(EntryReader &reader, uint64_t offset, size_t index, Segment &segment) {
    try {
      while (offset < SegmentStart(index + 1)) {
        Entry &entry = segment.entries.emplace_back(Entry{offset});
        // A false start must not run on through the whole file.
        segment.expanded_bytes += reader.Read(entry, SegmentStart(index + 2));
        offset = entry.end;
      }
    } catch (const Fault &) {
      // If the fault is real, the chain meets it again and reports it.
      segment.entries.pop_back();
    }
  }

  void Join(Worker &worker, EntryReader &reader, uint64_t end, Segment &segment) {
    while (chain_ < end && !(is_arriving_ && pack_.entries.size() >= pack_.declared_count)) {
      if (!segment.entries.empty() && segment.entries.front().offset == chain_) {
        chain_ = segment.entries.back().end;
        for (; !segment.entries.empty(); segment.entries.pop_front()) {
          pack_.entries.push_back(segment.entries.front());
        }
        worker.counts += segment.counts;
        pack_.Expand(segment.expanded_bytes);
      } else {
        ReadNext(worker, reader);
      }
      pack_.CheckCount(pack_.entries.size());
    }
  }

  void ReadNext(Worker &worker, EntryReader &reader) {
    Entry &entry = pack_.entries.emplace_back(Entry{chain_});
    const uint64_t effort = worker.inflater.effort;
    try {
      pack_.Expand(reader.Read(entry, pack_.end));
    } catch (const Fault &fault) {
      if (is_arriving_) throw;
      if (pack_.entries.size() - 1 == pack_.declared_count && !damaged_) {
        const std::string count = std::to_string(pack_.end - entry.offset);
        pack_.Report(Kind::kCorrupt, count + " stray bytes follow the pack's objects and checksum",
                     entry.offset + IdBytes(pack_.format));
        pack_.entries.pop_back();
        chain_ = pack_.end;
        return;
      }
      damaged_ = true;
      pack_.Fail(entry, fault);
      allowance_ -= kEffortOfAFault + worker.inflater.effort - effort;
      entry.end = Resume(worker, reader, entry, fault.kind);
    }
    chain_ = entry.end;
  }

  // Where to go on after an entry whose end is not known.
  uint64_t Resume(Worker &worker, EntryReader &reader, const Entry &failed, Kind kind) {
    // Only damage starts a search for the next entry. An object past a limit is refused at once.
    if (kind == Kind::kCorrupt) {
      const std::optional<uint64_t> next = GuessEntryStart(
          worker, reader.window, pack_.format,
          failed.offset + std::max<size_t>(failed.header_bytes, 1), pack_.end, allowance_);
      if (next || allowance_ > 0) return next.value_or(pack_.end);
    }
    pack_.Report(Kind::kUnchecked, "the objects after this one were not checked", failed.offset);
    return pack_.end;
  }

  Pack &pack_;
  const uint64_t from_, to_;
  const bool is_arriving_ = pack_.end == kOpenEnd;
  const uint64_t segment_bytes_ =
      std::clamp<uint64_t>((to_ - from_) / (kSegmentsPerThread * pack_.session.settings.threads),
                           is_arriving_ ? kShortestInStretch : 64 * kKiB, 64 * kMiB);
  const size_t segment_count_ = (to_ - from_ + segment_bytes_ - 1) / segment_bytes_;
  std::atomic<size_t> next_to_take_ = 0;

  // Only the thread that is joining changes these.
  std::atomic<uint64_t> chain_ = from_;                    // where the next true entry starts
  int64_t allowance_ = 64 * kMiB + 4 * pack_.file.size();  // the work left to search after damage
  bool damaged_ = false;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Segment>> finished_{segment_count_};
  size_t next_to_join_ = 0;
  bool joining_ = false;
};

}  // namespace

void ScanEntries(Pack &pack, uint64_t from, uint64_t to) { Scanner(pack, from, to).Scan(); }

}  // namespace git
