// The zlib stream that starts at an offset of a file, inflated piece by piece.
#pragma once

#include "git/session.h"

namespace git {

// Throws unless a stream of `room` bytes, in a "pack" or a "file", could hold an object of `size`.
inline void CheckRoom(uint64_t size, uint64_t room, const char *holder) {
  constexpr uint64_t kMostInflation = 1032;  // No deflate stream grows by more than this factor.
  if (size / kMostInflation <= room) return;
  ThrowCorrupt("the object declares " + std::to_string(size) + " bytes, more than the " + holder +
               " has room for");
}

inline void CheckEnd(uint64_t found, uint64_t expected) {
  if (found == expected) return;
  ThrowCorrupt(std::to_string(expected - found) + " stray bytes follow the object's data");
}

// A worker has one zlib state, so it can read only one ZlibStream at a time.
class ZlibStream {
 public:
  ZlibStream(Worker &worker, Window &window, uint64_t offset, uint64_t limit)
      : worker_(worker), window_(window), offset_(offset), limit_(limit) {
    inflateReset(&worker.inflater.zlib);
  }

  // The next inflated bytes, which are fewer than `most` only at the end. On damage it returns
  // nothing, since throwing is slow when most guesses fail.
  std::optional<Bytes> TryNext(size_t most) {
    z_stream &zlib = worker_.inflater.zlib;
    uint8_t *const piece = zlib.next_out = worker_.inflater.piece.get();
    zlib.avail_out = static_cast<uInt>(most);
    while (status_ == Z_OK && zlib.avail_out > 0) {
      worker_.session.ThrowIfCancelled();
      const Bytes input = window_.At(offset_, 1, limit_);
      worker_.Lap(kReading);
      zlib.next_in = input.data();
      zlib.avail_in = static_cast<uInt>(input.size());
      status_ = inflate(&zlib, Z_NO_FLUSH);
      offset_ += input.size() - zlib.avail_in;
      worker_.inflater.effort += input.size() - zlib.avail_in;
      worker_.Lap(kInflating);
    }
    worker_.inflater.effort += most - zlib.avail_out;
    if (status_ == Z_MEM_ERROR) throw std::bad_alloc();
    if (status_ != Z_OK && status_ != Z_STREAM_END) return std::nullopt;
    return Bytes{piece, zlib.next_out};
  }

  // The next piece, which is empty at the end. Throws on damage.
  Bytes Next() {
    if (const std::optional<Bytes> piece = TryNext(kPieceBytes)) return *piece;
    if (status_ == Z_BUF_ERROR) ThrowCorrupt("the compressed data is cut short");
    const char *const reason = worker_.inflater.zlib.msg;
    ThrowCorrupt(std::string("the compressed data is damaged (") +
                 (reason ? reason : "it asks for a dictionary") + ")");
  }

  // Hands `piece` and then the rest of the stream to `sink`. Throws unless that is `size` bytes.
  void Drain(Bytes piece, uint64_t size, const Sink &sink) {
    do {
      if (piece.size() > size) ThrowCorrupt("the object has more bytes than it declares");
      size -= piece.size();
      sink(piece);
    } while (!(piece = Next()).empty());
    if (size != 0) ThrowCorrupt("the object has fewer bytes than it declares");
  }

  // How far the file has been read.
  uint64_t offset() const { return offset_; }

 private:
  Worker &worker_;
  Window &window_;
  uint64_t offset_;
  const uint64_t limit_;
  int status_ = Z_OK;  // zlib's last return code
};

}  // namespace git
