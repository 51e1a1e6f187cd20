// Whatever reads the bytes of objects on their way from their source to the hash queue.
#pragma once

#include "git/objects/source.h"

namespace git {

// Each thread has its own. It may see an object twice, and in a pack with no index it may see bytes
// inside a blob that only look like an object (scan.cc).
class Inspector {
 public:
  virtual ~Inspector() = default;

  // An object of a type that no inspector reads need not be held, and can be hashed as a stream.
  virtual bool Reads(Type type) const = 0;
  // `base` is what the object is a delta on, and has been inspected. `offset` is 0 if it is loose.
  virtual void Inspect(Object &object, uint64_t offset, const Object *base) = 0;
  // Hands over what it has gathered. This must not throw.
  virtual void Flush() {}
};

// Each of these makes one thread's inspector. An object meets them in this order.
using Inspectors = std::vector<std::function<std::unique_ptr<Inspector>(Worker &)>>;

}  // namespace git
