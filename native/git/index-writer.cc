#include "git/index-writer.h"

#include <bit>
#include <numeric>

#include "git/pack-index.h"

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
    Counts not_of_an_object;
    const Digest digest = hasher_.Finish(pack_.session.settings, not_of_an_object);
    file_.Write(written_, digest.id.Raw(pack_.format));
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

// Positions of entries, by id and among duplicates by offset. `ends` gets the end of each run of
// ids with the same first 8 to 16 bits: counting those first leaves only short runs to sort.
std::vector<uint32_t> SortById(const Pack &pack, std::vector<uint32_t> &ends) {
  const int bits = std::clamp<int>(std::bit_width(pack.entries.size()), 8, 16);
  const auto run_of = [&](const Entry &entry) {
    return Load32(entry.id.bytes.data()) >> (32 - bits);
  };
  ends.assign(1 << bits, 0);
  for (const Entry &entry : pack.entries) ends[run_of(entry)]++;
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0u);

  std::vector<uint32_t> order(pack.entries.size());
  uint32_t position = 0;
  for (const Entry &entry : pack.entries) order[ends[run_of(entry)]++] = position++;
  uint32_t start = 0;
  for (const uint32_t end : ends) {
    if (end == start) continue;
    pack.session.ThrowIfCancelled();
    std::stable_sort(order.begin() + start, order.begin() + end, [&pack](uint32_t a, uint32_t b) {
      return pack.entries[a].id < pack.entries[b].id;
    });
    start = end;
  }
  return order;
}

}  // namespace

void WriteIndex(Pack &pack, const std::string &path) {
  pack.session.Run(1, [&](Worker &) {
    std::vector<uint32_t> run_ends;
    const std::vector<uint32_t> order = SortById(pack, run_ends);

    ChecksummedWriter writer(pack, path);
    writer.Put32(kIndexMagic);
    writer.Put32(2);
    for (size_t byte = 1; byte <= 256; byte++)
      writer.Put32(run_ends[byte * run_ends.size() / 256 - 1]);
    for (const uint32_t position : order) writer.Put(pack.entries[position].id.Raw(pack.format));
    for (const uint32_t position : order) writer.Put32(pack.entries[position].crc);
    std::deque<uint64_t> large_offsets;
    for (const uint32_t position : order) {
      const uint64_t offset = pack.entries[position].offset;
      const bool large = offset >= kLargeOffsetBit;
      writer.Put32(static_cast<uint32_t>(large ? kLargeOffsetBit | large_offsets.size() : offset));
      if (large) large_offsets.push_back(offset);
    }
    for (const uint64_t offset : large_offsets) {
      writer.Put32(static_cast<uint32_t>(offset >> 32));
      writer.Put32(static_cast<uint32_t>(offset));
    }
    writer.Put(pack.trailer.stored.Raw(pack.format));
    writer.Finish();
  });
}

}  // namespace git
