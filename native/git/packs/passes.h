// The two passes over a pack.
//
// The first fills Pack::entries and begins its checksum. It reads the file in order, takes each
// entry's CRC, and inflates only what it must or what it has room to keep. The second walks the
// tree of deltas under each whole object, depth first, so that every base is built once and every
// delta applied once, however deep the chains are.
#pragma once

#include "git/packs/pack.h"

namespace git {

// The first pass without an index: adds the entries that start in [from, to). In a pack that is
// arriving, the last of them may wait for more of the file, none is added past the declared count,
// and any fault ends the work.
void ScanEntries(Pack &pack, uint64_t from, uint64_t to);

// The first pass for a pack whose index has supplied the entries' offsets, in order.
void ReadListedEntries(Pack &pack);

// The second pass: hashes every entry that is not hashed yet and can be, and finishes the checksum.
void ResolveEntries(Pack &pack);

}  // namespace git
