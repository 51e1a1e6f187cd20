#include "git/indexes/index-writer.h"

#include <numeric>

#include "git/indexes/pack-index.h"

namespace git {
namespace {

// Writes a file that ends with the hash of the rest.
class ChecksummedWriter {
 public:
  ChecksummedWriter(const Pack &pack, const std::string &path)
      : pack_(pack),
        file_(path, File::Mode::kCreate),
        hasher_(pack.session.settings, pack.format) {}

  void Put(Bytes bytes) {
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    if (buffer_.size() >= kPieceBytes) Flush();
  }

  void Put32(uint32_t value) {
    uint8_t bytes[4];
    Store32(bytes, value);
    Put(bytes);
  }

  void Finish() {
    Flush();
    file_.Write(written_, hasher_.Finish().id.Raw(pack_.format));
    file_.Sync();
  }

 private:
  void Flush() {
    pack_.session.ThrowIfCancelled();
    hasher_.Update(buffer_);
    file_.Write(written_, buffer_);
    written_ += buffer_.size();
    buffer_.clear();
  }

  const Pack &pack_;
  File file_;
  Hasher hasher_;
  std::vector<uint8_t> buffer_;
  uint64_t written_ = 0;
};

void WriteForward(const IdOrder &order, const std::string &path) {
  const auto &[pack, keys, fan_out] = order;
  ChecksummedWriter writer(pack, path);
  writer.Put32(kIndexMagic);
  writer.Put32(2);
  for (const uint32_t end : fan_out) writer.Put32(end);

  // Each visit to an entry misses the cache, so one visit fills all the tables.
  std::deque<uint32_t> crcs, offsets;
  std::deque<uint64_t> large_offsets;
  for (size_t i = 0; i < keys.size(); i++) {
    if (i + 8 < keys.size()) pack.entries[keys[i + 8].position].Prefetch();
    const Entry &entry = pack.entries[keys[i].position];
    const bool large = entry.offset >= kLargeOffsetBit;
    writer.Put(entry.id.Raw(pack.format));
    crcs.push_back(entry.crc);
    offsets.push_back(large ? kLargeOffsetBit | large_offsets.size() : entry.offset);
    if (large) large_offsets.push_back(entry.offset);
  }
  for (const uint32_t crc : crcs) writer.Put32(crc);
  for (const uint32_t offset : offsets) writer.Put32(offset);
  for (const uint64_t offset : large_offsets) {
    writer.Put32(static_cast<uint32_t>(offset >> 32));
    writer.Put32(static_cast<uint32_t>(offset));
  }
  writer.Put(pack.trailer.stored.Raw(pack.format));
  writer.Finish();
}

// For each entry in file order, its position in the index.
void WriteReverse(const IdOrder &order, const std::string &path) {
  constexpr uint32_t kReverseMagic = 0x52494458;  // "RIDX"
  std::vector<uint32_t> ranks(order.keys.size());
  for (uint32_t rank = 0; rank < ranks.size(); rank++) ranks[order.keys[rank].position] = rank;
  ChecksummedWriter writer(order.pack, path);
  writer.Put32(kReverseMagic);
  writer.Put32(1);
  writer.Put32(order.pack.format == ObjectFormat::kSha1 ? 1 : 2);
  for (const uint32_t rank : ranks) writer.Put32(rank);
  writer.Put(order.pack.trailer.stored.Raw(order.pack.format));
  writer.Finish();
}

}  // namespace

IdOrder::IdOrder(const Pack &of) : pack(of), keys(pack.entries.size()) {
  for (const Entry &entry : pack.entries) fan_out[entry.id.bytes[0]]++;
  std::exclusive_scan(fan_out.begin(), fan_out.end(), fan_out.begin(), 0u);
  uint32_t position = 0;
  for (const Entry &entry : pack.entries) {
    pack.session.ThrowIfCancelled();
    keys[fan_out[entry.id.bytes[0]]++] = {Load32(entry.id.bytes.data()), position++};
  }

  uint32_t start = 0;
  for (const uint32_t end : fan_out) {
    pack.session.ThrowIfCancelled();
    std::sort(keys.begin() + start, keys.begin() + end, [this](Key a, Key b) {
      if (a.id_start != b.id_start) return a.id_start < b.id_start;
      const Id &first = pack.entries[a.position].id, &second = pack.entries[b.position].id;
      return first == second ? a.position < b.position : first < second;
    });
    start = end;
  }
}

uint64_t IdOrder::CountDuplicates() const {
  uint64_t count = 0;
  for (size_t i = 1; i < keys.size(); i++) {
    count += keys[i].id_start == keys[i - 1].id_start &&
             pack.entries[keys[i].position].id == pack.entries[keys[i - 1].position].id;
  }
  return count;
}

void WriteIndex(const IdOrder &order, const NewIndex &files) {
  if (!files.path.empty()) WriteForward(order, files.path);
  if (!files.reverse_path.empty()) WriteReverse(order, files.reverse_path);
}

}  // namespace git
