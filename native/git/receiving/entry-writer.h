// Writes whole objects as entries of a pack.
#pragma once

#include "git/objects/source.h"

namespace git {

std::array<uint8_t, 12> PackHeader(uint32_t version, uint32_t count);

class EntryWriter {
 public:
  enum Level { kStored = 0, kFastest = 1 };  // zlib's levels of compression

  EntryWriter(Level level, Sink sink);
  ~EntryWriter();

  // `stream` gives the object's `size` bytes to the sink that it is handed.
  void Add(Type type, uint64_t size, const std::function<void(const Sink &)> &stream);
  // Hands over what is still held back.
  void Flush();

 private:
  void Deflate(Bytes bytes, bool is_last);

  const Sink sink_;
  const std::unique_ptr<z_stream_s> zlib_;
  std::vector<uint8_t> pending_;
};

}  // namespace git
