// The functions that a trial calls, and how they are found in a shared library.
#pragma once

#include <string>

#include "timing/feed.h"

namespace timing {

struct Core {
  decltype(&sha1scope_kernel_find) find = sha1scope_kernel_find;
  decltype(&sha1scope_kernel_supported) supported = sha1scope_kernel_supported;
  feed_core calls = FEED_OWN_CORE;
};

// The reference library and OpenSSL differ only in their names, and in what `finish` returns.
struct Rival {
  void (*init)(void *context);
  void (*update)(void *context, const void *data, size_t length);
  int (*finish)(uint8_t *digest, void *context);
  bool returns_verdict;
};

struct Answer {
  uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
  bool attacked;
};

// sha1scope_hash_each, of a library in Go or Rust. It loops over the messages itself, since a call
// into Go costs more than hashing a short message. It returns the number of tail entries, or -1 if
// it cannot run that kernel.
using HashEach = int64_t (*)(const char *kernel, const uint8_t *data, size_t size,
                             const uint32_t *lengths, size_t count, Answer *answers);

// These throw std::runtime_error with the cause. A library stays loaded.
Core LoadCore(const std::string &path);
Rival LoadRival(const std::string &path);
// Null for a library in C.
HashEach LoadHashEach(const std::string &path);

}  // namespace timing
