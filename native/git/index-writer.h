#pragma once

#include "git/pack.h"

namespace git {

// Writes a new file with the version 2 index that git would, for a pack whose every entry is
// hashed. Returns once it is on the disk.
void WriteIndex(Pack &pack, const std::string &path);

}  // namespace git
