// Which entries of a pack are deltas on which, of those that are still to be resolved.
#pragma once

#include "git/packs/pack.h"

namespace git {

class DeltaForest {
 public:
  // Fails the offset deltas whose base is not an entry.
  explicit DeltaForest(Pack &pack);

  bool HasOffsetDeltas(uint32_t entry) const { return nodes_[entry].first_child != kNone; }
  bool HasRefDeltas(const Id &id) const { return FindRefs(id) != refs_.size(); }

  // Calls visit(entry) for each offset delta on an entry. The one with the most descendants comes
  // first, so a stack takes it last, when the base is no longer needed. That keeps the bases in
  // memory down to the logarithm of the tree's size.
  void ForEachOffsetDelta(uint32_t entry, auto visit) const {
    for (uint32_t child = nodes_[entry].first_child; child != kNone;
         child = nodes_[child].next_sibling) {
      visit(child);
    }
  }

  // Prefetches the bytes of an entry's deltas, and the Entry of each delta on those. They lie all
  // over memory, and the address of a delta's bytes is known only once its Entry is loaded.
  void PrefetchBelow(uint32_t entry) const {
    ForEachOffsetDelta(entry, [this](uint32_t child) {
      entries_[child].PrefetchKept();
      ForEachOffsetDelta(child, [this](uint32_t grandchild) {
        entries_[grandchild].Prefetch();
        Prefetch(&nodes_[grandchild]);
      });
    });
  }

  void TakeRefDeltas(const Id &id, auto visit) {
    // Only the first object with an id gets its ref deltas. Otherwise a chain of duplicates would
    // take exponential time, and a delta that reproduces its base would loop for ever.
    size_t ref = FindRefs(id);
    if (ref == refs_.size() || taken_[ref].exchange(true)) return;
    for (; ref < refs_.size() && refs_[ref].base == id; ref++) visit(refs_[ref].entry);
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Node {
    uint32_t first_child = kNone, next_sibling = kNone;
  };

  struct Ref {
    Id base;
    uint32_t entry;
  };

  size_t FindRefs(const Id &id) const;

  const std::deque<Entry> &entries_;
  std::vector<Node> nodes_;
  std::deque<Ref> refs_;  // by base
  std::vector<std::atomic<bool>> taken_;
};

}  // namespace git
