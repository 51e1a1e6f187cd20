#include "git/indexes/index-writer.h"

#include <numeric>
#include <utility>

#include "git/packs/pack-index.h"

namespace git {
namespace {

// Entries per unit of parallel work. Each visit to an entry misses the cache, so threads help.
constexpr size_t kEntriesPerStretch = 16384;

using Piece = std::vector<uint8_t>;

void Put32(Piece &piece, uint32_t value) {
  piece.resize(piece.size() + 4);
  Store32(&piece[piece.size() - 4], value);
}

size_t StretchesOf(const IdOrder &order) { return order.keys.size() / kEntriesPerStretch + 1; }

// Writes the pieces, the pack's checksum, and the hash of all that.
void WriteChecksummed(const Pack &pack, const std::string &path, std::vector<Piece> pieces) {
  const Bytes of_pack = pack.trailer.stored.Raw(pack.format);
  pieces.emplace_back(of_pack.begin(), of_pack.end());
  const File file(path, File::Mode::kCreate);
  Hasher hasher(pack.session.settings, pack.format);
  uint64_t size = 0;
  for (const Piece &piece : pieces) {
    pack.session.ThrowIfCancelled();
    file.Write(std::exchange(size, size + piece.size()), piece);
    hasher.Update(piece);
  }
  file.Write(size, hasher.Finish().id.Raw(pack.format));
  file.Sync();
}

std::vector<Piece> ForwardIndex(const IdOrder &order) {
  const Pack &pack = order.pack;
  const std::vector<IdOrder::Key> &keys = order.keys;
  // The header; and then for ids, CRCs, offsets and large offsets, a piece for each stretch.
  const size_t stretches = StretchesOf(order);
  std::vector<Piece> pieces(1 + 4 * stretches);
  Put32(pieces[0], kIndexMagic);
  Put32(pieces[0], 2);
  for (const uint32_t end : order.fan_out) Put32(pieces[0], end);

  const auto is_small = [](const Entry &entry) { return entry.offset < kLargeOffsetBit; };
  const size_t first_large =
      std::ranges::partition_point(pack.entries, is_small) - pack.entries.begin();
  std::vector<uint32_t> large_before(stretches + 1);
  for (size_t i = 0; first_large < keys.size() && i < keys.size(); i++) {
    large_before[i / kEntriesPerStretch + 1] += keys[i].position >= first_large;
  }
  std::partial_sum(large_before.begin(), large_before.end(), large_before.begin());

  pack.session.ForEachStretch(keys.size(), kEntriesPerStretch, [&](size_t from, size_t to) {
    const size_t stretch = from / kEntriesPerStretch, id_bytes = IdBytes(pack.format);
    const auto table = [&](size_t number, size_t bytes_each) -> Piece & {
      return pieces[1 + number * stretches + stretch] = Piece((to - from) * bytes_each);
    };
    Piece &ids = table(0, id_bytes), &crcs = table(1, 4), &offsets = table(2, 4);
    Piece &large_offsets = table(3, 0);
    uint32_t large = large_before[stretch];
    for (size_t i = 0; i < to - from; i++) {
      constexpr size_t kAhead = 16;
      if (from + i + kAhead < to) pack.entries[keys[from + i + kAhead].position].Prefetch();
      const Entry &entry = pack.entries[keys[from + i].position];
      std::ranges::copy(entry.id.Raw(pack.format), &ids[i * id_bytes]);
      Store32(&crcs[4 * i], entry.crc);
      Store32(&offsets[4 * i], is_small(entry) ? entry.offset : kLargeOffsetBit | large++);
      if (is_small(entry)) continue;
      Put32(large_offsets, static_cast<uint32_t>(entry.offset >> 32));
      Put32(large_offsets, static_cast<uint32_t>(entry.offset));
    }
  });
  return pieces;
}

// For each entry in file order, its position in the index.
std::vector<Piece> ReverseIndex(const IdOrder &order) {
  constexpr uint32_t kReverseMagic = 0x52494458;  // "RIDX"
  std::vector<Piece> pieces(2);
  Put32(pieces[0], kReverseMagic);
  Put32(pieces[0], 1);
  Put32(pieces[0], order.pack.format == ObjectFormat::kSha1 ? 1 : 2);
  pieces[1].resize(4 * order.keys.size());
  for (uint32_t rank = 0; rank < order.keys.size(); rank++) {
    Store32(&pieces[1][size_t{4} * order.keys[rank].position], rank);
  }
  return pieces;
}

}  // namespace

// A parallel counting sort by the id's first byte, in which each stretch of entries fills its own
// range of each bucket. Then each bucket is sorted.
IdOrder::IdOrder(const Pack &of) : pack(of), keys(pack.entries.size()) {
  std::vector<std::array<uint32_t, 256>> places(StretchesOf(*this));
  const auto for_each_entry = [&](auto visit) {
    pack.session.ForEachStretch(keys.size(), kEntriesPerStretch, [&](size_t from, size_t to) {
      std::array<uint32_t, 256> &own = places[from / kEntriesPerStretch];
      auto entry = pack.entries.begin() + from;
      for (; from < to; from++, ++entry) visit(own[entry->id.bytes[0]], entry->id, from);
    });
  };
  for_each_entry([](uint32_t &count, const Id &, uint32_t) { count++; });
  for (uint32_t byte = 0, end = 0; byte < 256; fan_out[byte++] = end) {
    for (auto &own : places) own[byte] = std::exchange(end, end + own[byte]);
  }
  for_each_entry([this](uint32_t &place, const Id &id, uint32_t position) {
    keys[place++] = {Load32(id.bytes.data()), position};
  });

  const auto in_order = [this](Key a, Key b) {
    if (a.id_start != b.id_start) return a.id_start < b.id_start;
    const Id &first = pack.entries[a.position].id, &second = pack.entries[b.position].id;
    return first == second ? a.position < b.position : first < second;
  };
  pack.session.ForEachStretch(256, (255 + places.size()) / places.size(),
                              [&](size_t from, size_t to) {
                                for (size_t byte = from; byte < to; byte++) {
                                  std::sort(keys.begin() + (byte ? fan_out[byte - 1] : 0),
                                            keys.begin() + fan_out[byte], in_order);
                                }
                              });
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
  if (!files.path.empty()) WriteChecksummed(order.pack, files.path, ForwardIndex(order));
  if (!files.reverse_path.empty()) {
    WriteChecksummed(order.pack, files.reverse_path, ReverseIndex(order));
  }
}

}  // namespace git
