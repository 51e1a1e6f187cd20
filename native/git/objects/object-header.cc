// This is a file of its own so that a test can link the reader without it. The known collisions
// collide only with no header before them, and can then be taken through the hashing of ids.
#include <charconv>

#include "git/objects/object.h"

namespace git {

ObjectHeader::ObjectHeader(Type type, uint64_t size) {
  const std::string_view name = kTypeNames[TypeIndex(type)];
  char *next = std::copy(name.begin(), name.end(), text_);
  *next++ = ' ';
  length_ = std::to_chars(next, text_ + kMaxBytes, size).ptr - text_ + 1;
}

}  // namespace git
