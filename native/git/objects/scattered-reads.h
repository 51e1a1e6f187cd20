// Many short copies from a base that is in the scratch file. One read for each would take far
// longer than the copying, so they are gathered, and those that lie close are read together.
#pragma once

#include <algorithm>
#include <cstring>
#include <numeric>

#include "git/session.h"

namespace git {

class ScatteredReads {
 public:
  // Every copy goes to somewhere in the 4 GiB from `target`.
  ScatteredReads(const Session &session, const Content &from, uint8_t *target)
      : session_(session), from_(from), target_(target) {}

  // The bytes are in place after the next Flush().
  void Copy(uint64_t offset, std::span<uint8_t> into) {
    if (from_.data()) return void(std::memcpy(into.data(), from_.data() + offset, into.size()));
    if (into.size() > kBytesPerRead) {
      session_.ThrowIfCancelled();
      return from_.Read(offset, into);
    }
    pending_.push_back(
        {offset, static_cast<uint32_t>(into.data() - target_), static_cast<uint32_t>(into.size())});
    if (pending_.size() * sizeof(Short) >= session_.settings.WholeBytes()) Flush();
  }

  void Flush() {
    if (pending_.empty()) return;
    if (!std::ranges::is_sorted(pending_, {}, &Short::Cell)) SortByCell();
    for (auto first = pending_.begin(), last = first; first != pending_.end(); first = last) {
      session_.ThrowIfCancelled();
      uint64_t start = first->from, end = start;
      for (;
           last != pending_.end() && last->from < end + kBytesPerRead && end - start < kPieceBytes;
           ++last) {
        start = std::min(start, last->from);
        end = std::max(end, last->from + last->length);
      }
      buffer_.resize(std::max<size_t>(buffer_.size(), end - start));
      from_.Read(start, std::span(buffer_).first(end - start));
      for (const Short &copy : std::span(first, last)) {
        std::memcpy(target_ + copy.to, &buffer_[copy.from - start], copy.length);
      }
    }
    pending_.clear();
  }

 private:
  // The overhead of one read call, as the number of bytes that could be read in that time.
  static constexpr size_t kBytesPerRead = 8 * kKiB;

  struct Short {
    uint64_t from;
    uint32_t to, length;

    // The copies of one cell can share a read, and so their order does not matter.
    uint64_t Cell() const { return from / kBytesPerRead; }
  };

  // A radix sort, a byte at a time: a delta can hold a hundred million copies.
  void SortByCell() {
    std::vector<Short> sorted(pending_.size());
    for (unsigned shift = 0; from_.size() / kBytesPerRead >> shift != 0; shift += 8) {
      std::array<size_t, 256> next{};
      for (const Short &copy : pending_) next[copy.Cell() >> shift & 0xff]++;
      std::exclusive_scan(next.begin(), next.end(), next.begin(), size_t{0});
      for (const Short &copy : pending_) sorted[next[copy.Cell() >> shift & 0xff]++] = copy;
      pending_.swap(sorted);
    }
  }

  const Session &session_;
  const Content &from_;
  uint8_t *const target_;
  std::vector<Short> pending_;
  std::vector<uint8_t> buffer_;
};

}  // namespace git
