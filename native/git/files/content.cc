#include "git/files/content.h"

#include <algorithm>
#include <random>

#include "git/findings.h"

namespace git {
namespace {

// Electron ends the process on one allocation of 2 GiB.
constexpr uint64_t kLargestAllocation = kGiB;

// Runs `action`, and reports a scratch file's failure as "unchecked" rather than as damage.
template <typename Action>
void WithScratch(const Settings &settings, Action action) {
  try {
    action();
  } catch (const FileFault &fault) {
    throw Fault{Kind::kUnchecked,
                "the object needs a temporary file in " + settings.scratch_directory + " (" +
                    fault.message + "); make room there",
                "memory"};
  }
}

}  // namespace

bool Storage::Reserve(uint64_t bytes) {
  if (bytes > kLargestAllocation) return false;
  const uint64_t before = reserved_.fetch_add(bytes, std::memory_order_relaxed);
  if (before + bytes <= settings_.ContentBytes()) return true;
  Release(bytes);
  return false;
}

uint32_t Storage::TakePage() {
  const std::lock_guard lock(mutex_);
  if (!scratch_) {
    std::random_device random;
    const std::string name = "/sha1scope-" + std::to_string(uint64_t{random()} << 32 | random());
    scratch_ = std::make_unique<File>(settings_.scratch_directory + name, File::Mode::kScratch);
  }
  if (free_pages_.empty()) return page_count_++;
  const uint32_t page = free_pages_.back();
  free_pages_.pop_back();
  return page;
}

void Storage::ReturnPages(const std::vector<uint32_t> &pages) {
  const std::lock_guard lock(mutex_);
  free_pages_.insert(free_pages_.end(), pages.rbegin(), pages.rend());
  if (free_pages_.size() < page_count_) return;
  scratch_.reset();
  free_pages_.clear();
  page_count_ = 0;
}

Content::Content(Storage &storage, uint64_t size) : storage_(&storage), size_(size) {
  if (!storage.Reserve(Buffer::CapacityFor(kHeadroom + size))) return;
  memory_ = Buffer(kHeadroom + size);
  data_ = memory_.data() + kHeadroom;
}

Content::~Content() {
  if (memory_.data()) storage_->Release(memory_.capacity());
  if (!pages_.empty()) storage_->ReturnPages(pages_);
}

void Content::Append(Bytes piece) {
  if (data_) {
    std::copy(piece.begin(), piece.end(), data_ + appended_);
    appended_ += piece.size();
    return;
  }
  storage_->bytes_spilled_ += piece.size();
  WithScratch(storage_->settings_, [&] {
    while (!piece.empty()) {
      const size_t within = appended_ % Storage::kPageBytes;
      if (within == 0) pages_.push_back(storage_->TakePage());
      const size_t length = std::min(piece.size(), Storage::kPageBytes - within);
      storage_->scratch_->Write(uint64_t{pages_.back()} * Storage::kPageBytes + within,
                                piece.first(length));
      appended_ += length;
      piece = piece.subspan(length);
    }
  });
}

void Content::Read(uint64_t offset, std::span<uint8_t> into) const {
  if (data_) {
    std::copy_n(data_ + offset, into.size(), into.data());
    return;
  }
  WithScratch(storage_->settings_, [&] {
    while (!into.empty()) {
      const uint64_t page = pages_[offset / Storage::kPageBytes];
      const size_t within = offset % Storage::kPageBytes;
      const size_t length = std::min(into.size(), Storage::kPageBytes - within);
      storage_->scratch_->Read(page * Storage::kPageBytes + within, into.first(length));
      offset += length;
      into = into.subspan(length);
    }
  });
}

}  // namespace git
