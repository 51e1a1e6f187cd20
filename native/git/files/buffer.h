// Memory for one object. The second pass frees and allocates objects of like size all the time, and
// the hash queue frees them in bursts. The C library is slow at that, and Electron's allocator
// gives such blocks back to the system. So each thread keeps what it frees, up to a limit, until it
// ends.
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
    if (IsReused(capacity_)) bytes_ = Spares::OfThisThread().Take(capacity_);
    if (!bytes_) bytes_.reset(new uint8_t[capacity_]);
  }

  Buffer(Buffer &&) = default;
  Buffer &operator=(Buffer &&) = default;

  ~Buffer() {
    if (bytes_ && IsReused(capacity_)) Spares::OfThisThread().Keep(std::move(bytes_), capacity_);
  }

  static uint64_t CapacityFor(uint64_t size) { return IsReused(size) ? std::bit_ceil(size) : size; }

  uint8_t *data() const { return bytes_.get(); }
  size_t capacity() const { return capacity_; }

 private:
  using Block = std::unique_ptr<uint8_t[]>;

  class Spares {
   public:
    static Spares &OfThisThread() {
      thread_local Spares spares;
      return spares;
    }

    Block Take(size_t capacity) {
      Shelf &shelf = shelves_[std::bit_width(capacity / 2)];
      return shelf.count == 0 ? nullptr : std::move(shelf.blocks[--shelf.count]);
    }

    void Keep(Block block, size_t capacity) {
      Shelf &shelf = shelves_[std::bit_width(capacity / 2)];
      if (shelf.count < shelf.blocks.size() && shelf.count * capacity < kMiB) {
        shelf.blocks[shelf.count++] = std::move(block);
      }
    }

   private:
    // The blocks of one size. The latest is on top, since it may still be in the CPU's cache.
    struct Shelf {
      std::array<Block, 64> blocks;
      size_t count = 0;
    };

    std::array<Shelf, std::bit_width(kMiB)> shelves_;
  };

  static bool IsReused(uint64_t size) { return size > 0 && size <= kMiB; }

  Block bytes_;
  size_t capacity_ = 0;
};

}  // namespace git
