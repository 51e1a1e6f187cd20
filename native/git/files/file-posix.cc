#ifndef _WIN32

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "git/files/file.h"

namespace git {
namespace {

auto Uninterrupted(auto call) {
  for (;;) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

}  // namespace

File::File(std::string path, Mode mode) : path_(std::move(path)) {
  const bool is_new = mode == Mode::kCreate || mode == Mode::kScratch;
  const int access = mode == Mode::kRead ? O_RDONLY | O_NONBLOCK : O_RDWR;
  const int flags = access | (is_new ? O_CREAT | O_EXCL : 0) | O_CLOEXEC | O_NOCTTY;
  const mode_t permissions = mode == Mode::kScratch ? 0600 : 0666;
  handle_ = Uninterrupted([&] { return open(path_.c_str(), flags, permissions); });
  if (handle_ < 0) Fail(is_new ? "create" : "open");
  if (mode == Mode::kScratch) unlink(path_.c_str());
  struct stat status;
  if (fstat(handle_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(handle_);
    throw FileFault{Kind::kUnchecked, "this is not a regular file", path_};
  }
  size_ = status.st_size;
}

File::~File() { close(handle_); }

int64_t File::ReadSome(uint64_t offset, std::span<uint8_t> into) const {
  return Uninterrupted([&] { return pread(handle_, into.data(), into.size(), offset); });
}

int64_t File::WriteSome(uint64_t offset, Bytes from) const {
  return Uninterrupted([&] { return pwrite(handle_, from.data(), from.size(), offset); });
}

void File::Sync() const {
  if (fsync(handle_) != 0 && errno != EINVAL) Fail("write");
}

void File::Fail(const char *action) const {
  const int error = errno;
  const std::string reason = std::generic_category().message(error);
  throw FileFault{error == ENOENT || error == ESTALE ? Kind::kVanished : Kind::kUnchecked,
                  std::string("cannot ") + action + " the file: " + reason, path_};
}

}  // namespace git

#endif
