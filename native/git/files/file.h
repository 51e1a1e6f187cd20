// Files, read and written at an offset so that threads can share one.
//
// Nothing is mapped. A mapped file that shrinks kills the process with SIGBUS, where a read just
// comes back short, and copying costs a few percent of a verification.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <memory>

#include "git/bytes.h"
#include "git/findings.h"

namespace git {

// Every failure is a FileFault. file-posix.cc and file-windows.cc make the system's calls.
class File {
 public:
  enum class Mode {
    kRead,     // an existing regular file: a pipe or a device is refused without blocking
    kCreate,   // a new file
    kScratch,  // a new private file that is gone once it is closed
    kUpdate,   // an existing regular file, which may be written too
  };

  // The path is the bytes that the system takes; on Windows, UTF-8.
  File(std::string path, Mode mode);
  ~File();
  File(const File &) = delete;

  const std::string &path() const { return path_; }
  // The file's size when it was opened, or the last size given to SetSize().
  uint64_t size() const { return size_; }
  void SetSize(uint64_t size) { size_ = size; }
  // Set for a file that is still being written. It waits until the file has this size, or throws.
  std::function<void(uint64_t)> await;

  void Read(uint64_t offset, std::span<uint8_t> into) const {
    for (int64_t count; !into.empty(); offset += count, into = into.subspan(count)) {
      count = ReadSome(offset, into);
      if (count < 0) Fail("read");
      if (count == 0) {
        throw FileFault{Kind::kCorrupt, "the file was truncated while it was being read", path_};
      }
    }
  }

  void Write(uint64_t offset, Bytes from) const {
    for (int64_t count; !from.empty(); offset += count, from = from.subspan(count)) {
      count = WriteSome(offset, from);
      if (count <= 0) Fail("write");
    }
  }

  // Returns once what was written is on the disk.
  void Sync() const;

 private:
  // Each of these moves some bytes and says how many, or returns -1.
  int64_t ReadSome(uint64_t offset, std::span<uint8_t> into) const;
  int64_t WriteSome(uint64_t offset, Bytes from) const;
  // Throws for the system's last error.
  [[noreturn]] void Fail(const char *action) const;

  std::string path_;
  intptr_t handle_;
  std::atomic<uint64_t> size_ = 0;
};

// A read limit that means "no end yet", for a file that is still growing.
inline constexpr uint64_t kOpenEnd = UINT64_MAX;

// One thread's buffered view of a file.
class Window {
 public:
  Window(const File &file, size_t read_ahead) : file_(file), read_ahead_(read_ahead) {}

  // The bytes from `offset` up to `limit`: at least `wanted` of them, if there are that many.
  // They are valid until the next call. With kOpenEnd it waits for the first of them.
  Bytes At(uint64_t offset, size_t wanted, uint64_t limit) {
    if (limit == kOpenEnd && offset >= file_.size() && file_.await) file_.await(offset + 1);
    limit = std::min(limit, file_.size());
    if (offset >= limit) return {};
    wanted = std::min<uint64_t>(wanted, limit - offset);
    if (offset < start_ || offset + wanted > end_) MoveTo(offset, wanted + read_ahead_);
    return {&buffer_[offset - start_], static_cast<size_t>(std::min(end_, limit) - offset)};
  }

  Bytes At(uint64_t offset, size_t wanted) { return At(offset, wanted, file_.size()); }
  // The `length` bytes at `offset`, or as many of them as the file has.
  Bytes Exactly(uint64_t offset, size_t length) { return At(offset, length, offset + length); }

 private:
  void MoveTo(uint64_t offset, size_t length) {
    length = std::min<uint64_t>(length, file_.size() - offset);
    // Bytes that are already in the buffer are moved, which is faster than reading them again.
    const size_t held = offset >= start_ && offset < end_ ? end_ - offset : 0;
    std::unique_ptr<uint8_t[]> smaller;
    if (length > capacity_) {
      smaller = std::exchange(buffer_, std::unique_ptr<uint8_t[]>(new uint8_t[length]));
      capacity_ = length;
    }
    if (held > 0) std::memmove(&buffer_[0], &(smaller ? smaller : buffer_)[offset - start_], held);
    end_ = start_;  // The window is empty if the read fails.
    file_.Read(offset + held, {buffer_.get() + held, length - held});
    start_ = offset;
    end_ = offset + length;
  }

  const File &file_;
  const size_t read_ahead_;
  std::unique_ptr<uint8_t[]> buffer_;
  size_t capacity_ = 0;
  uint64_t start_ = 0, end_ = 0;
};

}  // namespace git
