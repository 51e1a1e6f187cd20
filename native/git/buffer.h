// Memory for one object. A walk frees and allocates objects of like size all the time. Electron's
// allocator gives such blocks back to the system, and faulting them in again took a fifth of a
// verification, so each thread keeps a few, under 4 MiB in all, until it ends.
#pragma once

#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "git/bytes.h"

namespace git {

class Buffer {
 public:
  Buffer() = default;

  explicit Buffer(size_t size) : capacity_(CapacityFor(size)) {
    if (IsReused(capacity_)) {
      Spares &spares = SparesOf(capacity_);
      bytes_ = std::exchange(spares.latest, std::move(spares.earlier));
    }
    if (!bytes_) bytes_.reset(new uint8_t[capacity_]);
  }

  Buffer(Buffer &&) = default;
  Buffer &operator=(Buffer &&) = default;

  ~Buffer() {
    if (!bytes_ || !IsReused(capacity_)) return;
    Spares &spares = SparesOf(capacity_);
    spares.earlier = std::exchange(spares.latest, std::move(bytes_));
  }

  static uint64_t CapacityFor(uint64_t size) { return IsReused(size) ? std::bit_ceil(size) : size; }

  uint8_t *data() const { return bytes_.get(); }
  size_t capacity() const { return capacity_; }

 private:
  struct Spares {
    std::unique_ptr<uint8_t[]> latest, earlier;
  };

  static bool IsReused(uint64_t size) { return size > kKiB && size <= kMiB; }

  static Spares &SparesOf(size_t capacity) {
    thread_local std::array<Spares, std::bit_width(kMiB)> spares;
    return spares[std::countr_zero(capacity)];
  }

  std::unique_ptr<uint8_t[]> bytes_;
  size_t capacity_ = 0;
};

}  // namespace git
