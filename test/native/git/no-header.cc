// Takes the place of native/git/objects/object-header.cc, so that an id is the hash of the bytes
// alone.
#include "git/objects/object.h"

git::ObjectHeader::ObjectHeader(Type, uint64_t) {}
