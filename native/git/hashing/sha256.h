// SHA-256 (FIPS 180-4), for repositories of that object format. Electron exports no OpenSSL.
#pragma once

#include <array>

#include "git/bytes.h"

namespace git {

class Sha256 {
 public:
  void Update(Bytes data);
  std::array<uint8_t, 32> Finish();

 private:
  uint64_t length_ = 0;
  // Section 5.3.3: the fractional parts of the square roots of the first 8 primes.
  uint32_t state_[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  uint8_t buffer_[64];
};

}  // namespace git
