#include "git/objects/delta.h"

#include <bit>
#include <cstring>
#include <utility>

#include "git/objects/scattered-reads.h"

namespace git {
namespace {

// git refuses a shorter delta, even the two bytes that would make an empty object.
constexpr uint64_t kShortestDelta = 4;
constexpr size_t kLongestInstruction = 128;

// A declared result size up to this is allocated without first validating the instructions.
constexpr uint64_t kBelievableSize = kMiB;

std::optional<uint64_t> ReadSize(Bytes bytes, size_t &next) {
  uint64_t size = 0;
  for (unsigned shift = 0; next < bytes.size(); shift += 7) {
    const uint8_t byte = bytes[next++];
    if (!AddSizeBits(size, byte, shift)) break;
    if (byte < 0x80) return size;
  }
  return std::nullopt;
}

}  // namespace

std::optional<DeltaHeader> DeltaHeader::Parse(Bytes start) {
  size_t length = 0;
  const std::optional<uint64_t> base_size = ReadSize(start, length);
  const std::optional<uint64_t> result_size = ReadSize(start, length);
  if (!base_size || !result_size) return std::nullopt;
  return DeltaHeader{*base_size, *result_size, length};
}

// Calls copy(base offset, length) and insert(bytes) only for what is in range on both sides.
template <typename Copy, typename Insert>
void DeltaResult::ForEachInstruction(Copy copy, Insert insert) const {
  std::vector<uint8_t> buffer(delta_.data() ? 0 : std::min<uint64_t>(delta_.size(), kPieceBytes));
  uint64_t room = header_.result_size;
  const auto take_room = [&room](size_t length) {
    if (length > room) ThrowCorrupt("the delta makes more bytes than it declares");
    room -= length;
  };

  for (uint64_t offset = header_.length; offset < delta_.size();) {
    worker_.session.ThrowIfCancelled();
    const size_t available = std::min<uint64_t>(delta_.size() - offset, kPieceBytes);
    if (!delta_.data()) delta_.Read(offset, {buffer.data(), available});
    const uint8_t *const start = delta_.data() ? delta_.data() + offset : buffer.data();
    const uint8_t *const end = start + available;
    // Unless this piece is the last, stop before an instruction can straddle its end.
    const uint8_t *const stop =
        offset + available == delta_.size() ? end : end - kLongestInstruction;

    const uint8_t *next = start;
    while (next < stop) {
      const unsigned opcode = *next++;
      if (opcode == 0) ThrowCorrupt("the delta has the reserved opcode 0");
      if (opcode < 0x80) {
        if (end - next < opcode) ThrowCorrupt("the delta ends inside an insertion");
        take_room(opcode);
        insert(Bytes{next, opcode});
        next += opcode;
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
      take_room(length);
      copy(from, length);
    }
    offset += next - start;
  }
  if (room != 0) ThrowCorrupt("the delta makes fewer bytes than it declares");
}

DeltaResult::DeltaResult(Worker &worker, const Content &delta, const Content &base)
    : worker_(worker), delta_(delta), base_(base) {
  const size_t length = std::min<uint64_t>(delta.size(), kPieceBytes);
  std::vector<uint8_t> buffer(delta.data() ? 0 : length);
  delta.Read(0, buffer);
  const std::optional<DeltaHeader> header =
      DeltaHeader::Parse({delta.data() ? delta.data() : buffer.data(), length});
  if (!header || delta.size() < kShortestDelta) ThrowCorrupt("the delta's header is damaged");
  header_ = *header;
  if (header_.base_size != base.size()) {
    ThrowCorrupt("the delta is for a base of " + std::to_string(header_.base_size) +
                 " bytes, but its base has " + std::to_string(base.size()));
  }
  if (size() > kBelievableSize) ForEachInstruction([](uint64_t, size_t) {}, [](Bytes) {});
  worker.session.settings.CheckSize(size(), /*of_delta=*/true);
}

void DeltaResult::Fill(uint8_t *into) {
  uint8_t *next = into;
  ScatteredReads reads(worker_.session, base_, into);
  uint64_t unchanged = 0;
  ForEachInstruction(
      [&](uint64_t from, size_t length) {
        if (from == unchanged && next == into + unchanged) unchanged += length;
        reads.Copy(from, {next, length});
        next += length;
      },
      // gcc would inline a memcpy of so few bytes as a string instruction, which is slow to start.
      [&](Bytes bytes) { next = std::copy(bytes.begin(), bytes.end(), next); });
  reads.Flush();
  unchanged_prefix_ = unchanged;
  worker_.Lap(kApplyingDeltas);
}

void DeltaResult::Stream(const Sink &sink) {
  // With a base in the scratch file, larger pieces mean fewer passes over that file.
  const uint64_t most = base_.data() ? 0 : worker_.session.settings.WholeBytes();
  std::vector<uint8_t> piece(std::min(size(), std::max<uint64_t>(most, kPieceBytes)));
  ScatteredReads reads(worker_.session, base_, piece.data());
  size_t filled = 0;
  const auto flush = [&] {
    reads.Flush();
    worker_.Lap(kApplyingDeltas);
    sink({piece.data(), std::exchange(filled, 0)});
  };
  // `read(done, into)` supplies the instruction's bytes from the position `done` on.
  const auto gather = [&](size_t length, auto read) {
    for (size_t done = 0; done < length;) {
      worker_.session.ThrowIfCancelled();
      const size_t part = std::min(length - done, piece.size() - filled);
      read(done, std::span(piece).subspan(filled, part));
      done += part;
      filled += part;
      if (filled == piece.size()) flush();
    }
  };
  ForEachInstruction(
      [&](uint64_t from, size_t length) {
        gather(length,
               [&](size_t done, std::span<uint8_t> into) { reads.Copy(from + done, into); });
      },
      [&](Bytes bytes) {
        gather(bytes.size(), [&](size_t done, std::span<uint8_t> into) {
          std::memcpy(into.data(), bytes.data() + done, into.size());
        });
      });
  flush();
}

}  // namespace git
