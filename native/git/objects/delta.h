// git's deltas: two sizes, then instructions that copy from the base or insert new bytes.
#pragma once

#include "git/objects/source.h"

namespace git {

struct DeltaHeader {
  uint64_t base_size;
  uint64_t result_size;
  size_t length;

  // Nothing if a size overflows or is cut short.
  static std::optional<DeltaHeader> Parse(Bytes start);
};

// The object that a delta makes of its base.
class DeltaResult final : public Source {
 public:
  // Throws unless the delta is for a base of this size and its result is within the limits.
  DeltaResult(Worker &worker, const Content &delta, const Content &base);

  uint64_t size() const override { return header_.result_size; }
  void Fill(uint8_t *into) override;
  void Stream(const Sink &sink) override;
  uint64_t unchanged_prefix() const override { return unchanged_prefix_; }

 private:
  template <typename Copy, typename Insert>
  void ForEachInstruction(Copy copy, Insert insert) const;

  Worker &worker_;
  const Content &delta_;
  const Content &base_;
  DeltaHeader header_;
  uint64_t unchanged_prefix_ = 0;
};

}  // namespace git
