#include "git/files/file.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "git/findings.h"

namespace git {

void File::Read(uint64_t offset, std::span<uint8_t> into) const {
  for (size_t done = 0; done < into.size();) {
    const int64_t count = ReadSome(offset + done, into.subspan(done));
    if (count < 0) Fail("read");
    if (count == 0) {
      throw FileFault{Kind::kCorrupt, "the file was truncated while it was being read", path_};
    }
    done += count;
  }
}

void File::Write(uint64_t offset, Bytes from) const {
  for (size_t done = 0; done < from.size();) {
    const int64_t count = WriteSome(offset + done, from.subspan(done));
    if (count <= 0) Fail("write");
    done += count;
  }
}

Bytes Window::At(uint64_t offset, size_t wanted, uint64_t limit) {
  if (limit == kOpenEnd && offset >= file_.size() && file_.await) file_.await(offset + 1);
  limit = std::min(limit, file_.size());
  if (offset >= limit) return {};
  wanted = std::min<uint64_t>(wanted, limit - offset);
  if (offset < start_ || offset + wanted > end_) {
    const size_t length = std::min<uint64_t>(wanted + read_ahead_, file_.size() - offset);
    // Bytes that are already in the buffer are moved, which is faster than reading them again.
    const size_t held = offset >= start_ && offset < end_ ? end_ - offset : 0;
    std::unique_ptr<uint8_t[]> smaller;
    if (length > capacity_) {
      smaller = std::exchange(buffer_, std::unique_ptr<uint8_t[]>(new uint8_t[length]));
      capacity_ = length;
    }
    if (held > 0)
      std::memmove(buffer_.get(), &(smaller ? smaller : buffer_)[offset - start_], held);
    end_ = start_;
    file_.Read(offset + held, {buffer_.get() + held, length - held});
    start_ = offset;
    end_ = offset + length;
  }
  return {buffer_.get() + (offset - start_), static_cast<size_t>(std::min(end_, limit) - offset)};
}

}  // namespace git
