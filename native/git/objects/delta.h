// git's deltas: two sizes, then instructions that copy from the base or insert new bytes.
#pragma once

#include "git/objects/scattered-reads.h"
#include "git/objects/source.h"

namespace git {

struct DeltaHeader {
  uint64_t base_size = 0, result_size = 0;
  size_t length = 0;

  // Returns nothing if a size overflows or is cut short.
  static std::optional<DeltaHeader> Parse(Bytes start) {
    DeltaHeader header;
    for (uint64_t *size : {&header.base_size, &header.result_size}) {
      for (unsigned shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
        if (header.length == start.size()) return std::nullopt;
        byte = start[header.length++];
        if (!AddSizeBits(*size, byte, shift)) return std::nullopt;
      }
    }
    return header;
  }
};

// The object that a delta makes of its base.
class DeltaResult final : public Source {
 public:
  // Throws unless the delta is for a base of this size and its result is within the limits.
  DeltaResult(Worker &worker, const Content &delta, const Content &base)
      : worker_(worker), delta_(worker.session, delta), base_(base) {
    // git refuses a shorter delta, even the two bytes that would make an empty object.
    constexpr uint64_t kShortestDelta = 4;
    const std::optional<DeltaHeader> header = DeltaHeader::Parse(delta_.PieceAt(0));
    if (!header || delta.size() < kShortestDelta) ThrowCorrupt("the delta's header is damaged");
    header_ = *header;
    if (header_.base_size != base.size()) {
      ThrowCorrupt("the delta is for a base of " + std::to_string(header_.base_size) +
                   " bytes, but its base has " + std::to_string(base.size()));
    }
    // A large result is allocated only once the instructions have shown its size to be true.
    if (size() > kMiB) ForEachInstruction([](const uint8_t *, uint64_t, size_t) {});
    worker.session.settings.CheckSize(size(), /*of_delta=*/true);
  }

  uint64_t size() const override { return header_.result_size; }
  uint64_t unchanged_prefix() const override { return unchanged_prefix_; }

  void Fill(uint8_t *into) override {
    ScatteredReads reads(worker_.session, base_, into);
    ForEachInstruction([&](const uint8_t *inserted, uint64_t from, size_t length) {
      Put(reads, inserted, from, {std::exchange(into, into + length), length});
    });
    reads.Flush();
    worker_.Lap(kApplyingDeltas);
  }

  void Stream(const Sink &sink) override {
    // With a base in the scratch file, larger pieces mean fewer passes over that file.
    const uint64_t most = base_.data() ? 0 : worker_.session.settings.WholeBytes();
    std::vector<uint8_t> piece(std::min(size(), std::max<uint64_t>(most, kPieceBytes)));
    ScatteredReads reads(worker_.session, base_, piece.data());
    size_t filled = 0;
    const auto flush = [&] {
      worker_.session.ThrowIfCancelled();
      reads.Flush();
      worker_.Lap(kApplyingDeltas);
      sink({piece.data(), std::exchange(filled, 0)});
    };
    ForEachInstruction([&](const uint8_t *inserted, uint64_t from, size_t length) {
      for (size_t part; length > 0; length -= part, from += part, filled += part) {
        if (filled == piece.size()) flush();
        part = std::min(length, piece.size() - filled);
        Put(reads, inserted, from, {&piece[filled], part});
      }
    });
    flush();
  }

 private:
  static void Put(ScatteredReads &reads, const uint8_t *inserted, uint64_t from,
                  std::span<uint8_t> into) {
    if (!inserted) return reads.Copy(from, into);
    // gcc would inline a memcpy of so few bytes as a string instruction, which is slow to start.
    std::copy_n(inserted + from, into.size(), into.data());
  }

  // Calls take(inserted, from, length) for each instruction that is in range on both sides. The
  // bytes start at the offset `from` of `inserted`, or of the base if that is null.
  void ForEachInstruction(auto take) {
    constexpr size_t kLongestInstruction = 128;
    uint64_t made = 0, unchanged = 0;
    const auto count = [&](size_t length) {
      made += length;
      if (made > size()) ThrowCorrupt("the delta makes more bytes than it declares");
    };
    for (uint64_t offset = header_.length; offset < delta_.size();) {
      const Bytes piece = delta_.PieceAt(offset);
      const uint8_t *next = piece.data(), *const end = next + piece.size();
      // Unless this piece is the last, stop before an instruction can straddle its end.
      const bool is_last = offset + piece.size() == delta_.size();
      for (const uint8_t *const stop = is_last ? end : end - kLongestInstruction; next < stop;) {
        const unsigned opcode = *next++;
        if (opcode == 0) ThrowCorrupt("the delta has the reserved opcode 0");
        if (opcode < 0x80) {
          if (end - next < opcode) ThrowCorrupt("the delta ends inside an insertion");
          count(opcode);
          take(std::exchange(next, next + opcode), 0, opcode);
          continue;
        }
        // Seven bits say which of four offset bytes and three length bytes follow.
        uint64_t operands = 0;
        for (unsigned present = opcode & 0x7f; present != 0; present &= present - 1) {
          if (next == end) ThrowCorrupt("the delta ends inside a copy instruction");
          operands |= uint64_t{*next++} << (8 * std::countr_zero(present));
        }
        const uint64_t from = operands & 0xffffffff;
        const size_t length = operands >> 32 ? operands >> 32 : 0x10000;
        if (from + length > base_.size()) ThrowCorrupt("the delta copies from outside its base");
        if (from == unchanged && made == unchanged) unchanged += length;
        count(length);
        take(nullptr, from, length);
      }
      offset += next - piece.data();
    }
    if (made != size()) ThrowCorrupt("the delta makes fewer bytes than it declares");
    unchanged_prefix_ = unchanged;
  }

  Worker &worker_;
  HeldBytes delta_;
  const Content &base_;
  DeltaHeader header_;
  uint64_t unchanged_prefix_ = 0;
};

}  // namespace git
