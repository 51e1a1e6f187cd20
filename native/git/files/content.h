// Inflated bytes, held in memory while the budget lasts and in a scratch file after that.
//
// git drops a base when memory is short and rebuilds it later, which a hostile pack can make
// quadratic. Spilling never repeats work, and lets a base be larger than any one allocation.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "git/files/buffer.h"
#include "git/files/file.h"
#include "git/settings.h"

namespace git {

// The memory budget and the scratch file, shared by all threads.
class Storage {
 public:
  explicit Storage(const Settings &settings) : settings_(settings) {}

  bool Reserve(uint64_t bytes);
  void Release(uint64_t bytes) { reserved_.fetch_sub(bytes, std::memory_order_relaxed); }
  uint64_t bytes_spilled() const { return bytes_spilled_; }

 private:
  friend class Content;
  static constexpr size_t kPageBytes = kPieceBytes;

  uint32_t TakePage();
  void ReturnPages(const std::vector<uint32_t> &pages);

  const Settings &settings_;
  std::atomic<uint64_t> reserved_ = 0;
  std::atomic<uint64_t> bytes_spilled_ = 0;
  std::mutex mutex_;
  std::unique_ptr<File> scratch_;  // open while any page is in use
  uint32_t page_count_ = 0;
  std::vector<uint32_t> free_pages_;
};

class Content {
 public:
  // Spare bytes before data(), so that an object's header can be hashed in one call with it.
  static constexpr size_t kHeadroom = 32;

  // Room for `size` bytes, to be filled through data() or Append().
  Content(Storage &storage, uint64_t size);
  // A view of bytes that outlive it, and that have the same headroom if they are hashed.
  explicit Content(std::span<uint8_t> bytes) : data_(bytes.data()), size_(bytes.size()) {}
  Content(Content &&) = default;
  ~Content();

  uint64_t size() const { return size_; }
  // Null if the bytes are in the scratch file.
  uint8_t *data() const { return data_; }

  void Append(Bytes piece);
  void Read(uint64_t offset, std::span<uint8_t> into) const;

 private:
  Storage *storage_ = nullptr;
  Buffer memory_;
  uint8_t *data_ = nullptr;
  uint64_t size_;
  uint64_t appended_ = 0;
  std::vector<uint32_t> pages_;
};

}  // namespace git
