// Inflated bytes, held in memory while the budget lasts and in a scratch file after that.
//
// git drops a base when memory is short and rebuilds it later, which a hostile pack can make
// quadratic. Spilling never repeats work, and lets a base be larger than any one allocation.
#pragma once

#include <mutex>
#include <random>

#include "git/files/buffer.h"
#include "git/files/file.h"
#include "git/settings.h"

namespace git {

// The memory budget and the scratch file, shared by all threads.
class Storage {
 public:
  explicit Storage(const Settings &settings) : settings_(settings) {}

  bool Reserve(uint64_t bytes) {
    if (bytes > kGiB) return false;  // Electron ends the process on one allocation of 2 GiB.
    const uint64_t before = reserved_.fetch_add(bytes, std::memory_order_relaxed);
    if (before + bytes <= settings_.ContentBytes()) return true;
    Release(bytes);
    return false;
  }

  void Release(uint64_t bytes) { reserved_.fetch_sub(bytes, std::memory_order_relaxed); }

  std::atomic<uint64_t> bytes_spilled = 0;

 private:
  friend class Content;

  uint32_t TakePage() {
    const std::lock_guard lock(mutex_);
    if (!scratch_) {
      std::random_device random;
      const std::string name = "/sha1scope-" + std::to_string(uint64_t{random()} << 32 | random());
      scratch_.emplace(settings_.scratch_directory + name, File::Mode::kScratch);
    }
    if (free_pages_.empty()) return page_count_++;
    const uint32_t page = free_pages_.back();
    free_pages_.pop_back();
    return page;
  }

  void ReturnPages(const std::vector<uint32_t> &pages) {
    const std::lock_guard lock(mutex_);
    free_pages_.insert(free_pages_.end(), pages.rbegin(), pages.rend());
    if (free_pages_.size() < page_count_) return;
    scratch_.reset();
    free_pages_.clear();
    page_count_ = 0;
  }

  const Settings &settings_;
  std::atomic<uint64_t> reserved_ = 0;
  std::mutex mutex_;
  std::optional<File> scratch_;  // open while any page is in use
  uint32_t page_count_ = 0;
  std::vector<uint32_t> free_pages_;
};

class Content {
 public:
  // Spare bytes before data(), so that an object's header can be hashed in one call with it.
  static constexpr size_t kHeadroom = 32;

  // Room for `size` bytes, to be filled through data() or Append().
  Content(Storage &storage, uint64_t size) : storage_(&storage), size_(size) {
    if (!storage.Reserve(Buffer::CapacityFor(kHeadroom + size))) return;
    memory_ = Buffer(kHeadroom + size);
    data_ = memory_.data() + kHeadroom;
  }

  // A view of bytes that outlive it, and that have the same headroom if they are hashed.
  explicit Content(std::span<uint8_t> bytes) : data_(bytes.data()), size_(bytes.size()) {}
  Content(Content &&) = default;

  ~Content() {
    if (memory_.data()) storage_->Release(memory_.capacity());
    if (!pages_.empty()) storage_->ReturnPages(pages_);
  }

  uint64_t size() const { return size_; }
  // Null if the bytes are in the scratch file.
  uint8_t *data() const { return data_; }
  Text text() const { return TextOf({data_, size_}); }  // only if they are in memory

  void Append(Bytes piece) {
    const uint64_t offset = std::exchange(appended_, appended_ + piece.size());
    if (data_) return void(std::copy(piece.begin(), piece.end(), data_ + offset));
    storage_->bytes_spilled += piece.size();
    ForEachPage(offset, piece, [this](size_t page, size_t within, Bytes part) {
      if (within == 0) pages_.push_back(storage_->TakePage());
      storage_->scratch_->Write(pages_[page] * kPageBytes + within, part);
    });
  }

  void Read(uint64_t offset, std::span<uint8_t> into) const {
    if (data_) return void(std::copy_n(data_ + offset, into.size(), into.data()));
    ForEachPage(offset, into, [this](size_t page, size_t within, std::span<uint8_t> part) {
      storage_->scratch_->Read(pages_[page] * kPageBytes + within, part);
    });
  }

 private:
  static constexpr uint64_t kPageBytes = kPieceBytes;

  // Cuts `bytes`, which belong at `offset`, where pages end. A failure of the scratch file is
  // reported as "unchecked" rather than as damage.
  void ForEachPage(uint64_t offset, auto bytes, auto transfer) const try {
    for (size_t length; !bytes.empty(); offset += length, bytes = bytes.subspan(length)) {
      length = std::min<uint64_t>(bytes.size(), kPageBytes - offset % kPageBytes);
      transfer(offset / kPageBytes, offset % kPageBytes, bytes.first(length));
    }
  } catch (const FileFault &fault) {
    const std::string place = storage_->settings_.scratch_directory + " (" + fault.message + ")";
    throw Fault{Kind::kUnchecked,
                "the object needs a temporary file in " + place + "; make room there", "memory"};
  }

  Storage *storage_ = nullptr;
  Buffer memory_;
  uint8_t *data_ = nullptr;
  uint64_t size_;
  uint64_t appended_ = 0;
  std::vector<uint32_t> pages_;
};

}  // namespace git
