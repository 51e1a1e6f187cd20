// SHA-256 (FIPS 180-4), for repositories of that object format. Electron exports no OpenSSL.
#pragma once

#include "git/bytes.h"

namespace git {

class Sha256 {
 public:
  Sha256();
  void Update(Bytes data);
  void Finish(uint8_t digest[32]);

 private:
  void (*compress_)(uint32_t state[8], const uint8_t *blocks, size_t count);
  uint64_t length_ = 0;
  uint32_t state_[8];
  uint8_t buffer_[64];
};

}  // namespace git
