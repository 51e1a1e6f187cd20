#include "git/receiving/entry-writer.h"

#define ZLIB_CONST
#include <zlib.h>

namespace git {

std::array<uint8_t, 12> PackHeader(uint32_t version, uint32_t count) {
  std::array<uint8_t, 12> header = {'P', 'A', 'C', 'K'};
  Store32(&header[4], version);
  Store32(&header[8], count);
  return header;
}

EntryWriter::EntryWriter(Level level, Sink sink) : sink_(std::move(sink)), zlib_(new z_stream{}) {
  if (deflateInit(zlib_.get(), level) != Z_OK) throw std::bad_alloc();
}

EntryWriter::~EntryWriter() { deflateEnd(zlib_.get()); }

void EntryWriter::Add(Type type, uint64_t size, const std::function<void(const Sink &)> &stream) {
  pending_.push_back(static_cast<uint8_t>(type) << 4 | (size & 15));
  for (size >>= 4; size != 0; size >>= 7) {
    pending_.back() |= 0x80;
    pending_.push_back(size & 0x7f);
  }
  deflateReset(zlib_.get());
  stream([this](Bytes piece) { Deflate(piece, false); });
  Deflate({}, true);
}

void EntryWriter::Deflate(Bytes bytes, bool is_last) {
  uint8_t out[16 * kKiB];
  zlib_->next_in = bytes.data();
  zlib_->avail_in = static_cast<uInt>(bytes.size());
  do {
    zlib_->next_out = out;
    zlib_->avail_out = sizeof out;
    deflate(zlib_.get(), is_last ? Z_FINISH : Z_NO_FLUSH);
    pending_.insert(pending_.end(), out, zlib_->next_out);
    if (pending_.size() >= kPieceBytes) Flush();
  } while (zlib_->avail_out == 0);
}

void EntryWriter::Flush() {
  if (!pending_.empty()) sink_(pending_);
  pending_.clear();
}

}  // namespace git
