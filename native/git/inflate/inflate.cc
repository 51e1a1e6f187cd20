#include "git/inflate/inflate.h"

#include <new>

#include "git/inflate/strict-deflate.h"

namespace git {

uint32_t Crc32(uint32_t crc, Bytes bytes) {
  if constexpr (kHasLibdeflate) return libdeflate_crc32(crc, bytes.data(), bytes.size());
  return crc32(crc, bytes.data(), static_cast<uInt>(bytes.size()));
}

Inflater::Inflater(bool use_libdeflate) {
  if constexpr (kHasLibdeflate) {
    if (use_libdeflate) libdeflate_ = std::make_unique<StrictDeflate>();
  }
  if (inflateInit(&zlib) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(&zlib); }

std::optional<size_t> Inflater::TryWhole(Bytes input, std::span<uint8_t> output,
                                         bool has_passed_before) {
  if constexpr (kHasLibdeflate) {
    const auto length =
        libdeflate_ ? libdeflate_->Inflate(input, output, has_passed_before) : std::nullopt;
    if (length) return length;
  }
  inflateReset(&zlib);
  zlib.next_in = input.data();
  zlib.avail_in = static_cast<uInt>(input.size());
  zlib.next_out = output.data();
  zlib.avail_out = static_cast<uInt>(output.size());
  if (inflate(&zlib, Z_FINISH) != Z_STREAM_END || zlib.avail_out != 0) return std::nullopt;
  return input.size() - zlib.avail_in;
}

}  // namespace git
