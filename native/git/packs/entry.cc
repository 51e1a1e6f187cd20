#include "git/packs/entry.h"

#include <cstring>

namespace git {
namespace {

constexpr const char *kCutShort = "the object's header is cut short";

bool StartsSoundStream(Worker &worker, Window &window, const Entry &entry) {
  // Bytes that only look like a zlib stream seldom inflate this far without an error.
  constexpr size_t kEnough = 32 * kKiB;
  ZlibStream stream(worker, window, entry.offset + entry.header_bytes, entry.offset + 4 * kEnough);
  const std::optional<Bytes> start = stream.TryNext(kEnough);
  return start && start->size() == std::min<uint64_t>(entry.size, kEnough);
}

// How many bytes at the front start no entry, because no zlib header follows them closely enough.
// It looks at whole blocks, without a branch, so that the compiler can use vectors.
size_t CountHopeless(Bytes bytes) {
  constexpr size_t kBlock = 64;
  size_t clear = 0;
  for (; clear + kBlock < bytes.size(); clear += kBlock) {
    uint8_t found = 0;
    for (size_t i = 0; i < kBlock; i++)
      found |= IsZlibHeader(bytes[clear + i], bytes[clear + i + 1]);
    if (found) break;
  }
  return clear - std::min(clear, Entry::kUsualHeaderBytes);
}

}  // namespace

const char *Entry::ParseHeader(Bytes bytes, ObjectFormat format) {
  if (bytes.empty()) return kCutShort;
  size_t next = 0;
  uint8_t byte = bytes[next++];
  const unsigned number = byte >> 4 & 7;
  if (number == 0 || number == 5) return "the object has an unknown type";
  type = static_cast<Type>(number);

  size = byte & 15;
  for (unsigned shift = 4; byte & 0x80; shift += 7) {
    if (next == bytes.size()) return kCutShort;
    byte = bytes[next++];
    if (!AddSizeBits(size, byte, shift)) return "the object's size overflows";
  }

  is_overlong = next > kLongestServedSize;

  if (type == Type::kRefDelta) {
    if (bytes.size() - next < IdBytes(format)) return kCutShort;
    id = Id::From(bytes.subspan(next, IdBytes(format)));
    next += IdBytes(format);
  } else if (type == Type::kOffsetDelta) {
    constexpr const char *kOutside = "the delta's base offset is out of range";
    // Each further byte adds one first, so that every distance has just one spelling.
    uint64_t distance = UINT64_MAX;
    do {
      if (next == bytes.size()) return kCutShort;
      if (++distance >> 57) return kOutside;
      byte = bytes[next++];
      distance = distance << 7 | (byte & 0x7f);
    } while (byte & 0x80);
    if (distance == 0 || distance >= offset) return kOutside;
    base_offset = offset - distance;
  }
  header_bytes = static_cast<uint16_t>(next);
  return nullptr;
}

void ReadHeader(Window &window, Entry &entry, uint64_t limit, ObjectFormat format) {
  size_t seen = 0;
  const auto parse = [&](size_t most) {
    const Bytes bytes = window.At(entry.offset, most, limit);
    seen = std::min(bytes.size(), most);
    return entry.ParseHeader(bytes.first(seen), format);
  };
  const char *reason = parse(Entry::kUsualHeaderBytes);
  // In a pack that is arriving, wait only for a byte that is sure to come.
  while (reason == kCutShort && limit == kOpenEnd && seen < Entry::kUsualHeaderBytes &&
         !window.At(entry.offset + seen, 1, limit).empty()) {
    reason = parse(Entry::kUsualHeaderBytes);
  }
  if (reason == kCutShort) reason = parse(UINT16_MAX);
  if (reason) ThrowCorrupt(reason);
}

EntryData::EntryData(Worker &worker, Window &window, Entry &entry, uint64_t limit)
    : worker_(worker),
      window_(window),
      entry_(entry),
      limit_(entry.end != 0 ? entry.end : limit),
      reported_(entry.state == Entry::State::kListed ? entry.offset : UINT64_MAX) {
  if (entry.size / kMostInflation > limit_ - entry.offset) {
    ThrowCorrupt("the object declares " + std::to_string(entry.size) +
                 " bytes, more than the pack has room for");
  }
  worker.session.settings.CheckSize(entry.size, IsDelta(entry.type));
}

void EntryData::Advance(uint64_t offset) {
  if (offset <= reported_) return;
  worker_.session.progress.work_done.fetch_add(offset - reported_, std::memory_order_relaxed);
  reported_ = offset;
}

void EntryData::EndAt(uint64_t offset) {
  if (entry_.end != 0 && entry_.end != offset) {
    ThrowCorrupt(std::to_string(entry_.end - offset) + " stray bytes follow the object's data");
  }
  if (entry_.end == 0) entry_.end = offset;
  worker_.counts.inflations++;
  Advance(offset);
}

void EntryData::Fill(uint8_t *into) {
  // The most compressed bytes that a usual encoder needs. A longer stream falls back to Stream().
  const size_t likely = entry_.header_bytes + size() + size() / 8 + 256;
  const Bytes input = window_.At(entry_.offset, likely, limit_).subspan(entry_.header_bytes);
  worker_.Lap(kReading);
  const std::optional<size_t> length =
      worker_.inflater.TryWhole(input.first(std::min(input.size(), likely)), {into, size()},
                                entry_.state != Entry::State::kListed);
  worker_.Lap(kInflating);
  if (length) return EndAt(entry_.offset + entry_.header_bytes + *length);
  Source::Fill(into);
}

std::optional<Content> EntryData::InMemory(Worker &worker) {
  if (!entry_.kept) return Source::InMemory(worker);
  if (entry_.state == Entry::State::kListed) Fill(entry_.kept);
  return Content({entry_.kept, entry_.size});
}

void EntryData::Stream(const Sink &sink) {
  ZlibStream stream(worker_, window_, entry_.offset + entry_.header_bytes, limit_);
  stream.Drain(stream.Next(), size(), [&](Bytes piece) {
    sink(piece);
    Advance(stream.offset());
  });
  EndAt(stream.offset());
}

std::optional<uint64_t> GuessEntryStart(Worker &worker, Window &window, ObjectFormat format,
                                        uint64_t from, uint64_t to, int64_t &allowance) {
  constexpr size_t kLookAhead = Entry::kUsualHeaderBytes + 2;
  constexpr int64_t kEffortOfATry = kKiB;
  Entry entry;
  Bytes bytes;
  for (entry.offset = from; entry.offset < to && allowance > 0; entry.offset++) {
    if (bytes.size() <= kLookAhead) {
      worker.session.ThrowIfCancelled();
      bytes = window.At(entry.offset, kLookAhead);
      if (bytes.empty()) break;
    } else {
      bytes = bytes.subspan(1);
    }
    // The inside of a large object is passed over quickly.
    if (entry.offset % 64 == 0) {
      const size_t hopeless =
          CountHopeless(bytes.first(std::min<uint64_t>(bytes.size(), to - entry.offset)));
      entry.offset += hopeless;
      bytes = bytes.subspan(hopeless);
    }
    if (entry.ParseHeader(bytes.first(std::min(bytes.size(), kLookAhead)), format) ||
        bytes.size() < entry.header_bytes + 2u ||
        !IsZlibHeader(bytes[entry.header_bytes], bytes[entry.header_bytes + 1])) {
      continue;
    }
    const uint64_t effort = worker.inflater.effort();
    if (StartsSoundStream(worker, window, entry)) return entry.offset;
    allowance -= kEffortOfATry + worker.inflater.effort() - effort;
    bytes = {};
  }
  return std::nullopt;
}

}  // namespace git
