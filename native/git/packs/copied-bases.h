// git completes a thin pack by copying its deltas' bases from the repository to the pack's end.
// What those hold was not pushed.
#pragma once

#include "git/packs/check-pack.h"
#include "git/packs/holdings.h"

namespace git {

// Keeps those of the objects, given by offset, that are such copies in this indexed pack. A pusher
// can lay a pack out like a completed one, and an attack gives two objects one id. So an object
// counts only if the repository holds the same bytes.
std::vector<uint64_t> FindCopiedBases(Session &session, const PackFiles &files, Holdings &holdings,
                                      const std::vector<uint64_t> &offsets);

}  // namespace git
