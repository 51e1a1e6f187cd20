// A pack on its way into a file, which the first pass reads as it grows. The launcher writes that
// file, so that its bytes outlive this process (native/launcher/index-pack.c). Not for Windows.
#pragma once

#include <mutex>

#include "git/session.h"

namespace git {

class Arrival {
 public:
  // `bell` is a descriptor that gets a byte when the file has grown, and ends when it grows no
  // more.
  Arrival(const Session &session, const std::string &path, int bell);
  ~Arrival();

  const File &file() const { return file_; }

  // Waits until the file has `size` bytes, and throws if it never will.
  void Await(uint64_t size);
  // Like Await(), but returns after 10 ms at most, even if the file is still shorter.
  void Linger(uint64_t size);

  // These are for when the launcher has cut the file off at the pack's end, and left it to us.
  void TakeOver(uint64_t size) { file_.SetSize(size); }
  void Write(uint64_t offset, Bytes bytes);

 private:
  const Session &session_;
  File file_;
  const int bell_, descriptor_;
  std::mutex mutex_;  // for the one thread that listens to the bell
  std::atomic<bool> is_over_ = false;
};

}  // namespace git
