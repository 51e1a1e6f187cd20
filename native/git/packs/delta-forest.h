// Which entries of a pack are deltas on which, of those that are still to be resolved.
#pragma once

#include "git/packs/pack.h"

namespace git {

class DeltaForest {
 public:
  // Fails the offset deltas whose base is not an entry.
  explicit DeltaForest(Pack &pack) : nodes_(pack.entries.size()) {
    std::vector<uint64_t> offsets;
    offsets.reserve(nodes_.size());
    for (const Entry &entry : pack.entries) {
      const auto position = static_cast<uint32_t>(offsets.size());
      if (entry.type == Type::kRefDelta && !entry.IsOver()) refs_.push_back({entry.id, position});
      offsets.push_back(entry.offset);
    }

    // Finding the bases misses the cache at every step, so all threads do it. Each base's position
    // is parked in the entry's `next_sibling`, until the loop below links the siblings.
    const auto find_bases = [&](size_t from, size_t to) {
      for (size_t position = from; position < to; position++) {
        Entry &entry = pack.entries[position];
        if (entry.type != Type::kOffsetDelta || entry.IsOver()) continue;
        const uint64_t *base = std::lower_bound(&offsets[0], &offsets[position], entry.base_offset);
        if (*base == entry.base_offset) {
          nodes_[position].next_sibling = base - &offsets[0];
        } else {
          pack.Fail(entry, {Kind::kCorrupt, "no object starts at the delta's base offset, " +
                                                std::to_string(entry.base_offset)});
        }
      }
    };
    pack.session.ForEachStretch(nodes_.size(), Pack::kEntriesPerStretch, find_bases);

    // A base comes before its offset deltas, so going backwards finishes each tree's size in time.
    std::vector<uint32_t> tree_size(nodes_.size(), 1);
    for (auto position = static_cast<uint32_t>(nodes_.size()); position-- > 0;) {
      pack.session.ThrowIfCancelled();
      const uint32_t base = nodes_[position].next_sibling;
      if (base == kNone) continue;
      tree_size[base] += tree_size[position];
      uint32_t &first = nodes_[base].first_child;
      const bool largest = first == kNone || tree_size[position] >= tree_size[first];
      uint32_t &link = largest ? first : nodes_[first].next_sibling;
      nodes_[position].next_sibling = link;
      link = position;
    }
    std::sort(refs_.begin(), refs_.end(), [&pack](const Ref &a, const Ref &b) {
      pack.session.ThrowIfCancelled();
      return a.base == b.base ? a.entry < b.entry : a.base < b.base;
    });
    taken_ = std::vector<std::atomic<bool>>(refs_.size());
  }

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

  size_t FindRefs(const Id &id) const {
    const auto found = std::ranges::lower_bound(refs_, id, std::less<>{}, &Ref::base);
    return found != refs_.end() && found->base == id ? found - refs_.begin() : refs_.size();
  }

  std::vector<Node> nodes_;
  std::deque<Ref> refs_;  // by base
  std::vector<std::atomic<bool>> taken_;
};

}  // namespace git
