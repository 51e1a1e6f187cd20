#include "git/inflate.h"

#define ZLIB_CONST
#include <zlib.h>
#ifdef SHA1SCOPE_LIBDEFLATE
#include <libdeflate.h>
#endif

#include <new>

#include "git/session.h"

namespace git {

#ifdef SHA1SCOPE_LIBDEFLATE

bool BuiltWithLibdeflate() { return true; }

uint32_t Crc32(uint32_t crc, Bytes bytes) {
  return libdeflate_crc32(crc, bytes.data(), bytes.size());
}

std::optional<size_t> Inflater::TryWhole(Bytes input, std::span<uint8_t> output) {
  const bool fixed_code = input.size() > 2 && (input[2] >> 1 & 3) == 1;
  size_t length = 0;
  const libdeflate_result result =
      libdeflate_zlib_decompress_ex(libdeflate_[fixed_code], input.data(), input.size(),
                                    output.data(), output.size(), &length, nullptr);
  return result == LIBDEFLATE_SUCCESS ? std::optional(length) : std::nullopt;
}

#else

bool BuiltWithLibdeflate() { return false; }

uint32_t Crc32(uint32_t crc, Bytes bytes) {
  return crc32(crc, bytes.data(), static_cast<uInt>(bytes.size()));
}

std::optional<size_t> Inflater::TryWhole(Bytes, std::span<uint8_t>) { return std::nullopt; }

#endif

Inflater::Inflater([[maybe_unused]] bool use_libdeflate)
    : zlib_(new z_stream{}), piece_(new uint8_t[kPieceBytes]) {
  if (inflateInit(zlib_.get()) != Z_OK) throw std::bad_alloc();
#ifdef SHA1SCOPE_LIBDEFLATE
  if (use_libdeflate)
    libdeflate_ = {libdeflate_alloc_decompressor(), libdeflate_alloc_decompressor()};
#endif
}

Inflater::~Inflater() {
  inflateEnd(zlib_.get());
#ifdef SHA1SCOPE_LIBDEFLATE
  for (libdeflate_decompressor *each : libdeflate_) libdeflate_free_decompressor(each);
#endif
}

ZlibStream::ZlibStream(Worker &worker, Window &window, uint64_t offset, uint64_t limit)
    : worker_(worker), window_(window), offset_(offset), limit_(limit) {
  inflateReset(worker.inflater.zlib_.get());
}

Bytes ZlibStream::Next(size_t most) {
  Inflater &inflater = worker_.inflater;
  z_stream &zlib = *inflater.zlib_;
  zlib.next_out = inflater.piece_.get();
  zlib.avail_out = static_cast<uInt>(most);
  while (!ended_ && zlib.avail_out > 0) {
    worker_.session.ThrowIfCancelled();
    const Bytes input = window_.At(offset_, 1, limit_);
    worker_.Lap(kReading);
    zlib.next_in = input.data();
    zlib.avail_in = static_cast<uInt>(input.size());
    const uInt room_before = zlib.avail_out;
    const int status = inflate(&zlib, Z_NO_FLUSH);
    const size_t taken = input.size() - zlib.avail_in;
    offset_ += taken;
    inflater.effort_ += taken + (room_before - zlib.avail_out);
    worker_.Lap(kInflating);

    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR) ThrowCorrupt("the compressed data is cut short");
    ended_ = status == Z_STREAM_END;
    if (!ended_ && status != Z_OK) {
      ThrowCorrupt(std::string("the compressed data is damaged (") +
                   (zlib.msg ? zlib.msg : "it asks for a dictionary") + ")");
    }
  }
  return {inflater.piece_.get(), most - zlib.avail_out};
}

}  // namespace git
