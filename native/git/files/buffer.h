// Memory for one object. The second pass frees and allocates objects of like size all the time, and
// the hash queue frees them in bursts. The C library is slow at that, and Electron's allocator
// gives such blocks back to the system. So each thread keeps what it frees, up to a limit.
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
  Buffer(Buffer &&) = default;
  Buffer &operator=(Buffer &&) = default;

  explicit Buffer(size_t size) : capacity_(CapacityFor(size)) {
    Shelf *const shelf = OwnShelf();
    const bool has_spare = shelf && shelf->count > 0;
    bytes_.reset(has_spare ? shelf->blocks[--shelf->count].release() : new uint8_t[capacity_]);
  }

  ~Buffer() {
    Shelf *const shelf = bytes_ ? OwnShelf() : nullptr;
    if (shelf && shelf->count < shelf->blocks.size() && shelf->count * capacity_ < kMiB) {
      shelf->blocks[shelf->count++] = std::move(bytes_);
    }
  }

  static uint64_t CapacityFor(uint64_t size) { return size <= kMiB ? std::bit_ceil(size) : size; }

  uint8_t *data() const { return bytes_.get(); }
  size_t capacity() const { return capacity_; }

 private:
  // The spare blocks of one size. The latest is on top, since it may still be in the CPU's cache.
  struct Shelf {
    std::array<std::unique_ptr<uint8_t[]>, 64> blocks;
    size_t count = 0;
  };

  // This thread's shelf for the buffer's capacity, or null if blocks so large are not kept.
  Shelf *OwnShelf() const {
    thread_local std::array<Shelf, std::bit_width(kMiB)> shelves;
    return capacity_ <= kMiB ? &shelves[std::bit_width(capacity_ / 2)] : nullptr;
  }

  std::unique_ptr<uint8_t[]> bytes_;
  size_t capacity_ = 0;
};

}  // namespace git
