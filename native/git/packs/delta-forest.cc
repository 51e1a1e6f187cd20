#include "git/packs/delta-forest.h"

namespace git {

DeltaForest::DeltaForest(Pack &pack) : entries_(pack.entries), nodes_(pack.entries.size()) {
  // Finding the bases misses the cache at every step, so all threads do it. Each base's position is
  // parked in the entry's `next_sibling`, until the loop below links the siblings.
  constexpr size_t kEntriesPerStretch = 16384;
  std::vector<uint64_t> offsets(nodes_.size());
  std::ranges::transform(entries_, offsets.begin(), &Entry::offset);
  std::mutex mutex;
  pack.session.ForEachStretch(nodes_.size(), kEntriesPerStretch, [&](size_t from, size_t to) {
    std::vector<Ref> refs;
    for (auto position = static_cast<uint32_t>(from); position < to; position++) {
      Entry &entry = pack.entries[position];
      const bool is_over =
          entry.state == Entry::State::kFailed || entry.state == Entry::State::kHashed;
      if (is_over || !IsDelta(entry.type)) continue;
      if (entry.type == Type::kRefDelta) {
        refs.push_back({entry.id, position});
      } else if (const auto base = std::lower_bound(offsets.begin(), offsets.begin() + position,
                                                    entry.base_offset);
                 *base == entry.base_offset) {
        nodes_[position].next_sibling = base - offsets.begin();
      } else {
        pack.Fail(entry, {Kind::kCorrupt, "no object starts at the delta's base offset, " +
                                              std::to_string(entry.base_offset)});
      }
    }
    const std::lock_guard lock(mutex);
    refs_.insert(refs_.end(), refs.begin(), refs.end());
  });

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

size_t DeltaForest::FindRefs(const Id &id) const {
  const auto found = std::ranges::lower_bound(refs_, id, std::less<>{}, &Ref::base);
  return found != refs_.end() && found->base == id ? found - refs_.begin() : refs_.size();
}

}  // namespace git
