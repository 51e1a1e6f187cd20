// The second pass over a pack walks the tree of deltas under each whole object, depth first, so
// that every base is built once and every delta applied once, however deep the chains are.
#pragma once

#include "git/packs/pack.h"

namespace git {

// Hashes every entry that is not hashed yet and can be, and finishes the checksum.
void ResolveEntries(Pack &pack);

}  // namespace git
