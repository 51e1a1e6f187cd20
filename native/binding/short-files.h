// Reads and hashes many short files in one go. Node's own calls cost more than such a file's hash.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "hash/sha1scope.h"

namespace binding {

struct ShortFiles {
  using Digest = std::array<uint8_t, SHA1SCOPE_DIGEST_BYTES>;

  // One of each for every path that was reached. A file that was not hashed has taken in no blocks.
  std::vector<sha1scope_ctx> contexts;
  std::vector<Digest> digests;
  // Whether the last path is not a regular file. What follows a pipe must not be read before it is.
  bool ends_in_stream = false;
};

// Each path ends in NUL, and each file is hashed by a copy of `start`. A long file, and one that
// gives any trouble, is left to the caller. It stops after some milliseconds, or at a stream.
ShortFiles HashShortFiles(const sha1scope_ctx &start, std::string_view paths);

}  // namespace binding
