// zlib streams. libdeflate is two to three times as fast but needs all of a stream and its result
// in memory, so zlib reads the long ones, and has the last word on any that strict-deflate.h
// turns down.
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <optional>

#include "git/bytes.h"
#include "git/inflate/libdeflate.h"

namespace git {

class StrictDeflate;

uint32_t Crc32(uint32_t crc, Bytes bytes);

// Whether a zlib stream that git can read may start with these two bytes. One pair in 2,000 may.
constexpr bool IsZlibHeader(uint8_t first, uint8_t second) {
  const uint16_t both = first << 8 | second;
  return ((both & 0x8f20) == 0x0800) & (both % 31 == 0);
}

// One thread's decompressors.
class Inflater {
 public:
  explicit Inflater(bool use_libdeflate);
  ~Inflater();

  // Inflates a whole stream in one call, and returns its compressed length. If the stream is bad,
  // incomplete or not of `output`'s size, returns nothing, and a ZlibStream can find the reason.
  std::optional<size_t> TryWhole(Bytes input, std::span<uint8_t> output,
                                 bool has_passed_before = false);

  // A ZlibStream works with these.
  z_stream zlib{};
  const std::unique_ptr<uint8_t[]> piece{new uint8_t[kPieceBytes]};
  uint64_t effort = 0;  // the bytes that have gone into and come out of streams, good or bad

 private:
  std::unique_ptr<StrictDeflate> libdeflate_;  // or null
};

}  // namespace git
