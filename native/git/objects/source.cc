#include "git/objects/source.h"

#define ZLIB_CONST
#include <zlib.h>

namespace git {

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

void ZlibStream::Drain(Bytes piece, uint64_t missing, const Sink &sink) {
  do {
    if (piece.size() > missing) ThrowCorrupt("the object has more bytes than it declares");
    missing -= piece.size();
    sink(piece);
  } while (!(piece = Next()).empty());
  if (missing != 0) ThrowCorrupt("the object has fewer bytes than it declares");
}

void HeldBytes::Stream(const Sink &sink) {
  std::vector<uint8_t> buffer(std::min<uint64_t>(size(), kPieceBytes));
  for (uint64_t offset = 0; offset < size(); offset += buffer.size()) {
    worker_.session.ThrowIfCancelled();
    buffer.resize(std::min<uint64_t>(buffer.size(), size() - offset));
    content_.Read(offset, buffer);
    sink(buffer);
  }
}

bool AreEqual(Worker &worker, const Object &a, const Object &b) {
  if (a.type != b.type || a.content.size() != b.content.size()) return false;
  bool equal = true;
  uint64_t offset = 0;
  std::vector<uint8_t> other;
  HeldBytes(worker, a.content).Stream([&](Bytes piece) {
    other.resize(piece.size());
    b.content.Read(offset, other);
    offset += piece.size();
    equal &= std::ranges::equal(piece, other);
  });
  return equal;
}

}  // namespace git
