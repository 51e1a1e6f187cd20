#include "git/inflate/inflate.h"

#define ZLIB_CONST
#include <zlib.h>
#ifdef SHA1SCOPE_LIBDEFLATE
#include <libdeflate.h>
#endif

#include <new>

#include "git/inflate/strict-deflate.h"
#include "git/session.h"

namespace git {

#ifdef SHA1SCOPE_LIBDEFLATE

bool BuiltWithLibdeflate() { return true; }

uint32_t Crc32(uint32_t crc, Bytes bytes) {
  return libdeflate_crc32(crc, bytes.data(), bytes.size());
}

#else

bool BuiltWithLibdeflate() { return false; }

uint32_t Crc32(uint32_t crc, Bytes bytes) {
  return crc32(crc, bytes.data(), static_cast<uInt>(bytes.size()));
}

#endif

Inflater::Inflater([[maybe_unused]] bool use_libdeflate)
    : zlib_(new z_stream{}), piece_(new uint8_t[kPieceBytes]) {
#ifdef SHA1SCOPE_LIBDEFLATE
  if (use_libdeflate) libdeflate_ = std::make_shared<StrictDeflate>();
#endif
  if (inflateInit(zlib_.get()) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(zlib_.get()); }

std::optional<size_t> Inflater::TryWhole(Bytes input, std::span<uint8_t> output,
                                         [[maybe_unused]] bool has_passed_before) {
#ifdef SHA1SCOPE_LIBDEFLATE
  if (libdeflate_) {
    if (const auto length = libdeflate_->Inflate(input, output, has_passed_before)) return length;
  }
#endif
  z_stream &zlib = *zlib_;
  inflateReset(&zlib);
  zlib.next_in = input.data();
  zlib.avail_in = static_cast<uInt>(input.size());
  zlib.next_out = output.data();
  zlib.avail_out = static_cast<uInt>(output.size());
  if (inflate(&zlib, Z_FINISH) != Z_STREAM_END || zlib.avail_out != 0) return std::nullopt;
  return input.size() - zlib.avail_in;
}

ZlibStream::ZlibStream(Worker &worker, Window &window, uint64_t offset, uint64_t limit)
    : worker_(worker), window_(window), offset_(offset), limit_(limit) {
  inflateReset(worker.inflater.zlib_.get());
}

std::optional<Bytes> ZlibStream::TryNext(size_t most) {
  Inflater &inflater = worker_.inflater;
  z_stream &zlib = *inflater.zlib_;
  zlib.next_out = inflater.piece_.get();
  zlib.avail_out = static_cast<uInt>(most);
  while (status_ == Z_OK && zlib.avail_out > 0) {
    worker_.session.ThrowIfCancelled();
    const Bytes input = window_.At(offset_, 1, limit_);
    worker_.Lap(kReading);
    zlib.next_in = input.data();
    zlib.avail_in = static_cast<uInt>(input.size());
    const uInt room_before = zlib.avail_out;
    status_ = inflate(&zlib, Z_NO_FLUSH);
    const size_t taken = input.size() - zlib.avail_in;
    offset_ += taken;
    inflater.effort_ += taken + (room_before - zlib.avail_out);
    worker_.Lap(kInflating);
  }
  if (status_ == Z_MEM_ERROR) throw std::bad_alloc();
  if (status_ != Z_OK && status_ != Z_STREAM_END) return std::nullopt;
  return Bytes{inflater.piece_.get(), most - zlib.avail_out};
}

Bytes ZlibStream::Next(size_t most) {
  if (const std::optional<Bytes> piece = TryNext(most)) return *piece;
  if (status_ == Z_BUF_ERROR) ThrowCorrupt("the compressed data is cut short");
  const char *const reason = worker_.inflater.zlib_->msg;
  ThrowCorrupt(std::string("the compressed data is damaged (") +
               (reason ? reason : "it asks for a dictionary") + ")");
}

}  // namespace git
