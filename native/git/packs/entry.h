// One entry of a pack: a header, then a zlib stream that holds an object or a delta.
#pragma once

#include "git/objects/source.h"

namespace git {

struct Entry {
  enum class State : uint8_t {
    kListed,    // the header is read
    kInflated,  // a delta whose stream is known to be sound
    kHashed,
    kFailed,  // and reported
  };

  // A size may be padded with zeros to any length. git indexes such an entry, but cannot read it
  // back if the size takes more bytes than this.
  static constexpr size_t kLongestServedSize = 9;
  static constexpr size_t kUsualHeaderBytes = 10 + 32;

  uint64_t offset = 0;
  uint64_t end = 0;          // 0 until it is known
  uint64_t size = 0;         // as declared, once inflated
  uint64_t base_offset = 0;  // of an offset delta
  uint8_t *kept = nullptr;   // the inflated bytes, if the first pass had room for them
  Id id = {};                // until it is hashed, a ref delta has its base's id here
  uint32_t crc = 0;
  uint16_t header_bytes = 0;
  Type type : 7 = Type::kBlob;
  bool is_overlong : 1 = false;
  State state = State::kListed;

  // Reads the header at `offset`, from the bytes there. Returns what is wrong with it, or null.
  const char *ParseHeader(Bytes bytes, ObjectFormat format);

  void Prefetch() const {
    git::Prefetch(&offset);
    git::Prefetch(&state);
  }

  void PrefetchKept() const {
    constexpr uint64_t kLine = 64, kMost = 4 * kLine;
    for (uint64_t at = 0; kept && at < std::min(size, kMost); at += kLine) git::Prefetch(kept + at);
  }
};

// The inflated bytes of an entry that must end by `limit`. Reading them finds the entry's end, or
// checks it if it is known.
class EntryData final : public Source {
 public:
  // Throws if the declared size is impossible or past a limit.
  EntryData(Worker &worker, Window &window, Entry &entry, uint64_t limit);

  uint64_t size() const override { return entry_.size; }
  void Fill(uint8_t *into) override;
  void Stream(const Sink &sink) override;
  // An entry that has a place to be kept is inflated into it, once.
  std::optional<Content> InMemory(Worker &worker) override;

 private:
  void Advance(uint64_t offset);
  void EndAt(uint64_t offset);

  Worker &worker_;
  Window &window_;
  Entry &entry_;
  const uint64_t limit_;
  uint64_t reported_;  // the offset up to which progress has been reported
};

// Throws if there is no sound header.
void ReadHeader(Window &window, Entry &entry, uint64_t limit, ObjectFormat format);

// The first offset in [from, to) at which an entry seems to start, found from the bytes alone.
// It is a guess: a stored blob may itself hold a pack. Each false start uses up some `allowance`,
// in bytes inflated, and the search ends when there is none left.
std::optional<uint64_t> GuessEntryStart(Worker &worker, Window &window, ObjectFormat format,
                                        uint64_t from, uint64_t to, int64_t &allowance);

}  // namespace git
