// A pack's index file, version 1 or 2: each object's id, offset and CRC, in the order of the ids.
#pragma once

#include <ranges>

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
  PackIndex(const File &file, ObjectFormat format, size_t read_ahead)
      : file_(file), id_bytes_(IdBytes(format)), read_ahead_(read_ahead) {
    const auto refuse = [&](const std::string &reason) {
      throw FileFault{Kind::kCorrupt, reason, file.path()};
    };
    constexpr size_t kVersionBytes = 8, kFanOutBytes = 256 * 4;
    const Bytes header = ids_.Exactly(0, kVersionBytes + kFanOutBytes);
    if (header.size() < kVersionBytes + kFanOutBytes) refuse("the file is too short for an index");
    version_2_ = Load32(header.data()) == kIndexMagic;
    if (const uint32_t version = Load32(header.data() + 4); version_2_ && version != 2) {
      refuse("the index has the unknown version " + std::to_string(version));
    }
    records_ = (version_2_ ? kVersionBytes : 0) + kFanOutBytes;
    for (size_t i = 0; i < 256; i++) fan_out_[i] = Load32(&header[records_ - kFanOutBytes + 4 * i]);
    if (!std::is_sorted(fan_out_.begin(), fan_out_.end())) {
      refuse("the index's fan-out table is out of order");
    }

    const uint64_t least = records_ + count() * (id_bytes_ + (version_2_ ? 8 : 4)) + 2 * id_bytes_;
    if (version_2_ && file.size() > least) large_offset_count_ = (file.size() - least) / 8;
    if (file.size() != least + 8 * large_offset_count_ || large_offset_count_ > count()) {
      refuse("the index has " + std::to_string(file.size()) + " bytes, which is wrong for " +
             std::to_string(count()) + " objects");
    }
  }

  // Nothing in an index names its format, but only one format can fit its size.
  static bool Fits(const File &file, ObjectFormat format) try {
    PackIndex(file, format, 0);
    return true;
  } catch (const FileFault &) {
    return false;
  }

  const File &file() const { return file_; }
  uint32_t count() const { return fan_out_[255]; }
  uint64_t large_offset_count() const { return large_offset_count_; }
  // The positions of the ids that start with this byte, according to the fan-out table.
  std::pair<uint32_t, uint32_t> Bucket(uint8_t byte) const {
    return {byte == 0 ? 0 : fan_out_[byte - 1], fan_out_[byte]};
  }

  IndexRecord At(uint32_t position) {
    if (!version_2_) {
      const Bytes record = ids_.Exactly(records_ + position * (4 + id_bytes_), 4 + id_bytes_);
      return {Id::From(record.subspan(4, id_bytes_)), Load32(record.data()), std::nullopt};
    }
    const uint64_t crcs = records_ + count() * id_bytes_;
    const uint64_t offsets = crcs + uint64_t{4} * count();
    const uint64_t large_offsets = offsets + uint64_t{4} * count();
    IndexRecord record{Id::From(ids_.Exactly(records_ + position * id_bytes_, id_bytes_)),
                       Load32(offsets_.Exactly(offsets + uint64_t{4} * position, 4).data()),
                       Load32(crcs_.Exactly(crcs + uint64_t{4} * position, 4).data())};
    if (*record.offset < kLargeOffsetBit) return record;
    const uint64_t slot = *record.offset - kLargeOffsetBit;
    if (slot >= large_offset_count_) return {record.id, std::nullopt, record.crc};
    record.offset = Load64(large_offsets_.Exactly(large_offsets + 8 * slot, 8).data());
    return record;
  }

  std::optional<uint64_t> OffsetOf(const Id &id) {
    const auto [low, high] = Bucket(id.bytes[0]);
    const auto is_before = [&](uint32_t position) { return At(position).id < id; };
    const uint32_t found = *std::ranges::partition_point(std::views::iota(low, high), is_before);
    return found < high && At(found).id == id ? At(found).offset : std::nullopt;
  }

  Id PackChecksum() { return Id::From(ids_.Exactly(file_.size() - 2 * id_bytes_, id_bytes_)); }

 private:
  const File &file_;
  const size_t id_bytes_, read_ahead_;
  bool version_2_;
  std::array<uint32_t, 256> fan_out_;
  uint64_t records_;  // where they start
  uint64_t large_offset_count_ = 0;
  Window ids_{file_, read_ahead_}, crcs_{file_, read_ahead_}, offsets_{file_, read_ahead_};
  Window large_offsets_{file_, 0};
};

}  // namespace git
