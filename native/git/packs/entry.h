// One entry of a pack: a header, then a zlib stream that holds an object or a delta.
#pragma once

#include "git/objects/source.h"
#include "git/objects/zlib-stream.h"

namespace git {

struct Entry {
  enum class State : uint8_t {
    kListed,    // the header is read
    kInflated,  // a delta whose stream is known to be sound
    kHashed,
    kFailed,  // and reported
  };

  // A size may be padded with zeros to any length. git indexes such an entry, but cannot read it
  // back if the size takes more bytes than this.
  static constexpr size_t kLongestServedSize = 9;
  static constexpr size_t kUsualHeaderBytes = 10 + 32;
  static constexpr char kCutShort[] = "the object's header is cut short";

  uint64_t offset = 0;
  uint64_t end = 0;          // 0 until it is known
  uint64_t size = 0;         // as declared, once inflated
  uint64_t base_offset = 0;  // of an offset delta
  uint8_t *kept = nullptr;   // the inflated bytes, if the first pass had room for them
  Id id = {};                // until it is hashed, a ref delta has its base's id here
  uint32_t crc = 0;
  uint16_t header_bytes = 0;
  Type type : 7 = Type::kBlob;
  bool is_overlong : 1 = false;
  State state = State::kListed;

  bool IsHashed() const { return state == State::kHashed; }
  bool IsOver() const { return IsHashed() || state == State::kFailed; }

  // Reads the header at `offset`, from the bytes there. Returns what is wrong with it, or null.
  const char *ParseHeader(Bytes bytes, ObjectFormat format) {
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

  // The same from a file, in which the entry must end by `limit`. Throws if the header is unsound.
  void ReadHeader(Window &window, uint64_t limit, ObjectFormat format) {
    size_t seen = 0;
    const auto parse = [&](size_t most) {
      const Bytes bytes = window.At(offset, most, limit);
      seen = std::min(bytes.size(), most);
      return ParseHeader(bytes.first(seen), format);
    };
    const char *reason = parse(kUsualHeaderBytes);
    // In a pack that is arriving, wait only for a byte that is sure to come.
    while (reason == kCutShort && limit == kOpenEnd && seen < kUsualHeaderBytes &&
           !window.At(offset + seen, 1, limit).empty()) {
      reason = parse(kUsualHeaderBytes);
    }
    if (reason == kCutShort) reason = parse(UINT16_MAX);
    if (reason) ThrowCorrupt(reason);
  }
};

// The inflated bytes of an entry that must end by `limit`. Reading them finds the entry's end, or
// checks it if it is known.
class EntryData final : public Source {
 public:
  // Throws if the declared size is impossible or past a limit.
  EntryData(Worker &worker, Window &window, Entry &entry, uint64_t limit)
      : worker_(worker), window_(window), entry_(entry), limit_(entry.end ? entry.end : limit) {
    CheckRoom(entry.size, limit_ - entry.offset, "pack");
    worker.session.settings.CheckSize(entry.size, IsDelta(entry.type));
  }

  uint64_t size() const override { return entry_.size; }

  void Fill(uint8_t *into) override {
    // The most compressed bytes that a usual encoder needs. A longer stream falls back to Stream().
    const size_t likely = entry_.header_bytes + size() + size() / 8 + 256;
    Bytes input = window_.At(entry_.offset, likely, limit_).subspan(entry_.header_bytes);
    input = input.first(std::min(input.size(), likely));
    worker_.Lap(kReading);
    const auto length = worker_.inflater.TryWhole(input, {into, size()}, HasPassed());
    worker_.Lap(kInflating);
    if (length) return EndAt(entry_.offset + entry_.header_bytes + *length);
    Source::Fill(into);
  }

  void Stream(const Sink &sink) override {
    ZlibStream stream(worker_, window_, entry_.offset + entry_.header_bytes, limit_);
    stream.Drain(stream.Next(), size(), [&](Bytes piece) {
      sink(piece);
      ReportProgress(stream.offset());
    });
    EndAt(stream.offset());
  }

  // An entry that has room in the pack's cache is inflated there, and only once.
  std::optional<Content> InMemory(Worker &worker) override {
    if (!entry_.kept) return Source::InMemory(worker);
    if (!HasPassed()) Fill(entry_.kept);
    return Content({entry_.kept, entry_.size});
  }

 private:
  bool HasPassed() const { return entry_.state != Entry::State::kListed; }

  void ReportProgress(uint64_t offset) {
    if (HasPassed() || offset <= reported_) return;
    worker_.session.progress.work_done.fetch_add(offset - reported_, std::memory_order_relaxed);
    reported_ = offset;
  }

  void EndAt(uint64_t offset) {
    if (entry_.end == 0) entry_.end = offset;
    CheckEnd(offset, entry_.end);
    worker_.counts.inflations++;
    ReportProgress(offset);
  }

  Worker &worker_;
  Window &window_;
  Entry &entry_;
  const uint64_t limit_;
  uint64_t reported_ = entry_.offset;  // the offset up to which progress has been reported
};

}  // namespace git
