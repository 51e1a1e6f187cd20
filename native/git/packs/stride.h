#pragma once

#include <cstdint>
#include <numeric>

namespace git {

// A permutation of 0 to count - 1, every prefix of which is spread evenly over the range. It steps
// by the golden section of the count.
class Stride {
 public:
  explicit Stride(uint32_t count) : count_(count), step_(static_cast<uint32_t>(count * 0.618)) {
    while (count > 1 && std::gcd(step_, count) != 1) step_++;
  }

  uint32_t count() const { return count_; }
  uint32_t operator[](uint32_t turn) const { return uint64_t{turn} * step_ % count_; }

 private:
  uint32_t count_;
  uint32_t step_;
};

}  // namespace git
