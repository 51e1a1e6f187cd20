// A pack's index file, version 1 or 2: each object's id, offset and CRC, in the order of the ids.
#pragma once

#include <optional>
#include <utility>

#include "git/files/file.h"
#include "git/objects/object.h"

namespace git {

inline constexpr uint32_t kIndexMagic = 0xff744f63;  // "\377tOc"
inline constexpr uint32_t kLargeOffsetBit = 0x80000000;

struct IndexRecord {
  Id id;
  std::optional<uint64_t> offset;  // none if it points outside the table of large offsets
  std::optional<uint32_t> crc;     // none in version 1
};

// Reads records from the file on demand, fastest when they are taken in order. Not thread-safe.
class PackIndex {
 public:
  // Throws a FileFault unless the header is sound and the file has the size that it implies.
  PackIndex(const File &file, ObjectFormat format, size_t read_ahead);

  // Nothing in an index names its format, but only one format can fit its size.
  static bool Fits(const File &file, ObjectFormat format);

  const File &file() const { return file_; }
  uint32_t count() const { return fan_out_[255]; }
  uint64_t large_offset_count() const { return large_offset_count_; }
  // The positions of the ids that start with this byte, according to the fan-out table.
  std::pair<uint32_t, uint32_t> Bucket(uint8_t byte) const {
    return {byte == 0 ? 0 : fan_out_[byte - 1], fan_out_[byte]};
  }

  IndexRecord At(uint32_t position);
  std::optional<uint64_t> OffsetOf(const Id &id);
  Id PackChecksum();

 private:
  const File &file_;
  const size_t id_bytes_;
  bool version_2_;
  std::array<uint32_t, 256> fan_out_;
  uint64_t records_;  // where they start
  uint64_t large_offset_count_ = 0;
  Window ids_, crcs_, offsets_, large_offsets_;
};

}  // namespace git
