// A pack on its way into a file, which the first pass reads as it grows. The launcher writes that
// file, so that its bytes outlive this process (native/launcher/index-pack.c). Not for Windows.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "git/session.h"

namespace git {

class Arrival {
 public:
  // `bell` is a descriptor that gets a byte each time the file grows, and closes when it stops.
  Arrival(const Session &session, const std::string &path, int bell)
      : session_(session), file_(path, File::Mode::kUpdate), bell_(bell) {
    file_.await = [this](uint64_t size) { Await(size); };
  }

  const File &file() const { return file_; }

  // Waits until the file has `size` bytes, and throws if it never will.
  void Await(uint64_t size) {
    for (; file_.size() < size; Linger(size)) {
      session_.ThrowIfCancelled();
      if (is_over_ && file_.size() < size) {
        throw FileFault{Kind::kCorrupt, "the input ends before the pack does", file_.path()};
      }
    }
  }

  // Like Await(), but returns after 10 ms at most, even if the file is still shorter.
  void Linger(uint64_t size) {
    using namespace std::chrono;
    const auto deadline = steady_clock::now() + milliseconds(10);
    const std::lock_guard lock(mutex_);
    for (int wait = 0; wait >= 0 && !is_over_ && file_.size() < size;) {
      pollfd bell{bell_, POLLIN, 0};
      char rings[4 * kKiB];
      const bool has_ended = poll(&bell, 1, wait) > 0 && read(bell_, rings, sizeof rings) == 0;
      file_.SetSize(std::filesystem::file_size(file_.path()));
      is_over_ = has_ended;
      wait = floor<milliseconds>(deadline - steady_clock::now()).count();
    }
  }

  // These two may be called only once the launcher has cut the file off at the pack's end.
  void TakeOver(uint64_t size) { file_.SetSize(size); }

  void Write(uint64_t offset, Bytes bytes) {
    file_.Write(offset, bytes);
    file_.SetSize(std::max<uint64_t>(offset + bytes.size(), file_.size()));
  }

 private:
  const Session &session_;
  File file_;
  const int bell_;
  std::mutex mutex_;  // for the one thread that listens to the bell
  std::atomic<bool> is_over_ = false;
};

}  // namespace git
