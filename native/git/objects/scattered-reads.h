// Many short copies from a base that is in the scratch file. One read for each would take far
// longer than the copying, so they are gathered by where they come from, and read together.
#pragma once

#include <algorithm>
#include <cstring>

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
    if (into.size() > kShortBytes || ++short_copies_ <= kFewCopies) {
      session_.ThrowIfCancelled();
      return from_.Read(offset, into);
    }
    const size_t region = offset / kRegionBytes;
    if (region >= regions_.size()) regions_.resize(region + 1);
    regions_[region].push_back({static_cast<uint32_t>(into.data() - target_),
                                static_cast<uint16_t>(offset % kRegionBytes),
                                static_cast<uint16_t>(into.size())});
    if (++pending_ * sizeof(Short) >= session_.settings.WholeBytes()) Flush();
  }

  void Flush() {
    if (std::exchange(pending_, 0) == 0) return;
    std::vector<uint8_t> buffer(kRegionBytes + kShortBytes);
    for (size_t region = 0; region < regions_.size(); region++) {
      const std::vector<Short> copies = std::exchange(regions_[region], {});
      if (copies.empty()) continue;
      session_.ThrowIfCancelled();
      size_t start = kRegionBytes, end = 0;
      for (const Short &copy : copies) {
        start = std::min<size_t>(start, copy.from);
        end = std::max<size_t>(end, copy.from + copy.length);
      }
      from_.Read(region * kRegionBytes + start, {&buffer[start], end - start});
      for (const Short &copy : copies) {
        std::memcpy(target_ + copy.to, &buffer[copy.from], copy.length);
      }
    }
  }

 private:
  static constexpr size_t kRegionBytes = 64 * kKiB;
  static constexpr size_t kShortBytes = 4 * kKiB;
  static constexpr size_t kFewCopies = 64;

  struct Short {
    uint32_t to;
    uint16_t from;  // within its region
    uint16_t length;
  };

  const Session &session_;
  const Content &from_;
  uint8_t *const target_;
  std::vector<std::vector<Short>> regions_;
  uint64_t short_copies_ = 0;
  size_t pending_ = 0;
};

}  // namespace git
