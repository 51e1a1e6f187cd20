#ifndef _WIN32

#include "git/receiving/arrival.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace git {
namespace {

[[noreturn]] void Fail(const char *action, const File &file) {
  const std::string cause = std::generic_category().message(errno);
  throw FileFault{Kind::kUnchecked, std::string("cannot ") + action + ": " + cause, file.path()};
}

}  // namespace

Arrival::Arrival(const Session &session, const std::string &path, int bell)
    : session_(session),
      file_(path, File::Mode::kRead),
      bell_(bell),
      descriptor_(open(path.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) Fail("open the pack", file_);
  file_.await = [this](uint64_t size) { Await(size); };
}

Arrival::~Arrival() { close(descriptor_); }

void Arrival::Await(uint64_t size) {
  for (; file_.size() < size; Linger(size)) {
    session_.ThrowIfCancelled();
    if (is_over_ && file_.size() < size) {
      throw FileFault{Kind::kCorrupt, "the input ends before the pack does", file_.path()};
    }
  }
}

void Arrival::Linger(uint64_t size) {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + milliseconds(10);
  const std::lock_guard lock(mutex_);
  for (int wait = 0; wait >= 0 && !is_over_ && file_.size() < size;) {
    pollfd bell{bell_, POLLIN, 0};
    char rings[4 * kKiB];
    const bool has_ended = poll(&bell, 1, wait) > 0 && read(bell_, rings, sizeof rings) == 0;
    struct stat status;
    if (fstat(descriptor_, &status) != 0) Fail("read the pack", file_);
    file_.SetSize(status.st_size);
    is_over_ = has_ended;
    wait = floor<milliseconds>(deadline - steady_clock::now()).count();
  }
}

void Arrival::Write(uint64_t offset, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) Fail("write the pack", file_);
    bytes = bytes.subspan(count);
    offset += count;
  }
  file_.SetSize(std::max(offset, file_.size()));
}

}  // namespace git

#endif
