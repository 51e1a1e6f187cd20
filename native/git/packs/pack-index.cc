#include "git/packs/pack-index.h"

#include "git/findings.h"

namespace git {

PackIndex::PackIndex(const File &file, ObjectFormat format, size_t read_ahead)
    : file_(file),
      id_bytes_(IdBytes(format)),
      ids_(file, read_ahead),
      crcs_(file, read_ahead),
      offsets_(file, read_ahead),
      large_offsets_(file, 0) {
  const auto refuse = [&](const std::string &reason) {
    throw FileFault{Kind::kCorrupt, reason, file.path()};
  };
  constexpr size_t kVersionBytes = 8, kFanOutBytes = 256 * 4;
  const Bytes header = ids_.At(0, kVersionBytes + kFanOutBytes);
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

bool PackIndex::Fits(const File &file, ObjectFormat format) {
  try {
    PackIndex(file, format, 0);
    return true;
  } catch (const FileFault &) {
    return false;
  }
}

IndexRecord PackIndex::At(uint32_t position) {
  if (!version_2_) {
    const Bytes record = ids_.At(records_ + position * (4 + id_bytes_), 4 + id_bytes_);
    return {Id::From(record.subspan(4, id_bytes_)), Load32(record.data()), std::nullopt};
  }
  const uint64_t crcs = records_ + count() * id_bytes_;
  const uint64_t offsets = crcs + uint64_t{4} * count();
  const uint64_t large_offsets = offsets + uint64_t{4} * count();
  IndexRecord record{Id::From(ids_.At(records_ + position * id_bytes_, id_bytes_).first(id_bytes_)),
                     Load32(offsets_.At(offsets + uint64_t{4} * position, 4).data()),
                     Load32(crcs_.At(crcs + uint64_t{4} * position, 4).data())};
  if (*record.offset & kLargeOffsetBit) {
    const uint64_t slot = *record.offset - kLargeOffsetBit;
    record.offset.reset();
    if (slot < large_offset_count_) {
      record.offset = Load64(large_offsets_.At(large_offsets + 8 * slot, 8).data());
    }
  }
  return record;
}

std::optional<uint64_t> PackIndex::OffsetOf(const Id &id) {
  for (auto [low, high] = Bucket(id.bytes[0]); low < high;) {
    const uint32_t middle = low + (high - low) / 2;
    const IndexRecord record = At(middle);
    if (record.id == id) return record.offset;
    if (record.id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

Id PackIndex::PackChecksum() {
  return Id::From(ids_.At(file_.size() - 2 * id_bytes_, id_bytes_).first(id_bytes_));
}

}  // namespace git
