#include "git/indexes/index-writer.h"

#include "git/packs/pack-index.h"

namespace git {
namespace {

constexpr size_t kEntriesPerStretch = Pack::kEntriesPerStretch;

using Piece = std::vector<uint8_t>;

void Put32(Piece &piece, uint32_t value) {
  piece.resize(piece.size() + 4);
  Store32(&piece[piece.size() - 4], value);
}

size_t StretchesOf(const IdOrder &order) { return order.keys.size() / kEntriesPerStretch + 1; }

// Writes the pieces, the pack's checksum, and the hash of all that.
void WriteChecksummed(const Pack &pack, const std::string &path, const std::vector<Piece> &pieces) {
  const File file(path, File::Mode::kCreate);
  WriteWithTrailer(pack.session, file, pack.format, [&](const Sink &put) {
    for (const Piece &piece : pieces) put(piece);
    put(pack.trailer.stored.Raw(pack.format));
  });
  file.Sync();
}

std::vector<Piece> ForwardIndex(const IdOrder &order) {
  const Pack &pack = order.pack;
  const std::vector<IdOrder::Key> &keys = order.keys;
  // The header; then for ids, CRCs and offsets, a piece for each stretch; then the large offsets.
  const size_t stretches = StretchesOf(order), id_bytes = IdBytes(pack.format);
  std::vector<Piece> pieces(1 + 3 * stretches + 1);
  const auto table = [&](size_t number, size_t rank) -> Piece & {
    return pieces[1 + number * stretches + rank / kEntriesPerStretch];
  };
  Put32(pieces[0], kIndexMagic);
  Put32(pieces[0], 2);
  for (const uint32_t end : order.fan_out) Put32(pieces[0], end);

  pack.session.ForEachStretch(keys.size(), kEntriesPerStretch, [&](size_t from, size_t to) {
    Piece &ids = table(0, from) = Piece((to - from) * id_bytes);
    Piece &crcs = table(1, from) = Piece((to - from) * 4);
    Piece &offsets = table(2, from) = Piece((to - from) * 4);
    for (size_t i = 0; i < to - from; i++) {
      constexpr size_t kAhead = 16;  // In the order of their ids, the entries lie all over memory.
      if (from + i + kAhead < to) Prefetch(&pack.entries[keys[from + i + kAhead].position]);
      const Entry &entry = pack.entries[keys[from + i].position];
      std::ranges::copy(entry.id.Raw(pack.format), &ids[i * id_bytes]);
      Store32(&crcs[4 * i], entry.crc);
      Store32(&offsets[4 * i], static_cast<uint32_t>(entry.offset));
    }
  });

  for (size_t rank = 0; pack.end > kLargeOffsetBit && rank < keys.size(); rank++) {
    const uint64_t offset = pack.entries[keys[rank].position].offset;
    if (offset < kLargeOffsetBit) continue;
    Piece &large = pieces.back();
    Store32(&table(2, rank)[rank % kEntriesPerStretch * 4], kLargeOffsetBit | large.size() / 8);
    Put32(large, static_cast<uint32_t>(offset >> 32));
    Put32(large, static_cast<uint32_t>(offset));
  }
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
  const size_t buckets_per_stretch = (255 + places.size()) / places.size();
  pack.session.ForEachStretch(256, buckets_per_stretch, [&](size_t from, size_t to) {
    for (size_t byte = from; byte < to; byte++) {
      std::sort(keys.begin() + (byte ? fan_out[byte - 1] : 0), keys.begin() + fan_out[byte],
                in_order);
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
