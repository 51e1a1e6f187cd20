// ObjectHeader has its own file so that a test can link the reader with an empty header instead.
// The known collisions collide only without a header, and can then pose as objects with one id.
#include <charconv>

#include "git/objects/object.h"

namespace git {

ObjectHeader::ObjectHeader(Type type, uint64_t size) {
  const Text name = kTypeNames[TypeIndex(type)];
  char *next = std::copy(name.begin(), name.end(), text_);
  *next++ = ' ';
  length_ = std::to_chars(next, text_ + kMaxBytes, size).ptr - text_ + 1;
}

}  // namespace git
