// zlib streams. libdeflate is two to three times as fast but needs all of a stream and its result
// in memory, so zlib reads the long ones, and has the last word on any that strict-deflate.h
// turns down.
#pragma once

#include <memory>
#include <optional>

#include "git/bytes.h"
#include "git/inflate/libdeflate.h"

struct z_stream_s;

namespace git {

class StrictDeflate;

uint32_t Crc32(uint32_t crc, Bytes bytes);

// No deflate stream grows by more than this factor.
inline constexpr uint64_t kMostInflation = 1032;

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

  // The bytes that have gone into and come out of ZlibStreams, good or bad.
  uint64_t effort() const { return effort_; }

 private:
  friend class ZlibStream;

  std::shared_ptr<StrictDeflate> libdeflate_;  // or null
  std::unique_ptr<z_stream_s> zlib_;
  std::unique_ptr<uint8_t[]> piece_;
  uint64_t effort_ = 0;
};

}  // namespace git
