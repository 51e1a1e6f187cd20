// Writes whole objects as entries of a pack.
#pragma once

#include "git/objects/source.h"

namespace git {

inline std::array<uint8_t, 12> PackHeader(uint32_t version, uint32_t count) {
  std::array<uint8_t, 12> header = {'P', 'A', 'C', 'K'};
  Store32(&header[4], version);
  Store32(&header[8], count);
  return header;
}

class EntryWriter {
 public:
  // `level` is one of zlib's levels of compression.
  EntryWriter(int level, Sink sink) : sink_(std::move(sink)) {
    if (deflateInit(&zlib_, level) != Z_OK) throw std::bad_alloc();
  }

  ~EntryWriter() { deflateEnd(&zlib_); }

  // `stream` gives the object's `size` bytes to the sink that it is handed.
  void Add(Type type, uint64_t size, const std::function<void(const Sink &)> &stream) {
    pending_.push_back(static_cast<uint8_t>(type) << 4 | (size & 15));
    for (size >>= 4; size != 0; size >>= 7) {
      pending_.back() |= 0x80;
      pending_.push_back(size & 0x7f);
    }
    deflateReset(&zlib_);
    stream([this](Bytes piece) { Deflate(piece, Z_NO_FLUSH); });
    Deflate({}, Z_FINISH);
  }

  // Hands over what is still held back.
  void Flush() {
    if (!pending_.empty()) sink_(pending_);
    pending_.clear();
  }

 private:
  void Deflate(Bytes bytes, int flush) {
    uint8_t out[16 * kKiB];
    zlib_.next_in = bytes.data();
    zlib_.avail_in = static_cast<uInt>(bytes.size());
    do {
      zlib_.next_out = out;
      zlib_.avail_out = sizeof out;
      deflate(&zlib_, flush);
      pending_.insert(pending_.end(), out, zlib_.next_out);
      if (pending_.size() >= kPieceBytes) Flush();
    } while (zlib_.avail_out == 0);
  }

  const Sink sink_;
  z_stream zlib_{};
  std::vector<uint8_t> pending_;
};

}  // namespace git
