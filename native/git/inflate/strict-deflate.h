// Inflates with libdeflate, for speed, but accepts only the streams that zlib accepts, because git
// inflates with zlib.
//
// libdeflate lets pass some things that zlib refuses: the length symbols 286 and 287, the distance
// symbols 30 and 31, the unused half of a code of one symbol, and a repeat of code lengths that
// overshoots. A block's header shows whether any of these can occur in it. So libdeflate is given
// one block at a time, and only blocks with a harmless header. Any other stream is left to zlib.
#pragma once

#include <new>
#include <vector>

#include "git/inflate/dynamic-header.h"
#include "git/inflate/inflate.h"

namespace git {

class StrictDeflate {
 public:
  // Inflates the zlib stream that starts `input`, and returns its compressed length. Returns
  // nothing if it does not exactly fill `output`, or if only zlib can judge it. A stream that
  // `has_passed_before` skips the header checks, and goes to libdeflate in one piece.
  std::optional<size_t> Inflate(Bytes input, std::span<uint8_t> output, bool has_passed_before) {
    if (input.size() < 2 || !IsZlibHeader(input[0], input[1])) return std::nullopt;
    // libdeflate uses a slower loop for about the last 300 bytes of its output, which is much of a
    // usual commit or delta. So a short object is inflated into a larger buffer, and then copied.
    constexpr size_t kSpareBytes = 512;
    const bool is_short = output.size() + kSpareBytes <= roomy_.size();
    input_ = input;
    output_ = is_short ? std::span(roomy_).first(output.size() + kSpareBytes) : output;
    bit_ = 16;  // past the zlib header
    produced_ = 0;
    if (!InflateBlocks(output.size(), has_passed_before) || produced_ != output.size() ||
        NextByte() + 4 > input.size() ||
        Load32(&input[NextByte()]) != libdeflate_adler32(1, output_.data(), produced_)) {
      return std::nullopt;
    }
    if (is_short) std::copy_n(roomy_.begin(), output.size(), output.begin());
    return NextByte() + 4;
  }

 private:
  using Decompressor = std::shared_ptr<libdeflate_decompressor>;

  static constexpr unsigned kStoredBlock = 0, kFixedBlock = 1, kDynamicBlock = 2;
  static constexpr size_t kHistoryBytes = 32 * kKiB, kStoredHeaderBytes = 5;
  // The longest deflate block that zlib writes with git's settings.
  static constexpr size_t kLongestBlockBytes = 64 * kKiB;

  struct Sizes {
    size_t taken = 0, made = 0;
    bool operator==(const Sizes &) const = default;
  };

  // Inflates a whole deflate stream with libdeflate alone. Both sizes are 0 if it fails.
  static Sizes Leniently(const Decompressor &decompressor, Bytes stream, std::span<uint8_t> room) {
    if (!decompressor) throw std::bad_alloc();
    Sizes sizes;
    const int failure =
        libdeflate_deflate_decompress_ex(decompressor.get(), stream.data(), stream.size(),
                                         room.data(), room.size(), &sizes.taken, &sizes.made);
    return failure ? Sizes{} : sizes;
  }

  size_t NextByte() const { return (bit_ + 7) / 8; }

  bool InflateBlocks(size_t expected, bool has_passed_before) {
    // The fixed code includes all four invalid symbols. libdeflate reads the two lengths as 258,
    // and the two distances as more than that, and a match needs a byte before it. So none of them
    // can occur in an output of at most 258 bytes.
    constexpr unsigned kLongestMatch = 258, kOnlyBlockIsFixed = kFixedBlock << 1 | 1;
    const bool is_fixed = BitsAt(input_, bit_) % 8 == kOnlyBlockIsFixed;
    if (has_passed_before || (is_fixed && expected <= kLongestMatch)) {
      const Decompressor &decompressor = is_fixed ? of_fixed_code_ : decompressor_;
      const auto [taken, made] = Leniently(decompressor, input_.subspan(NextByte()), output_);
      bit_ += 8 * taken;
      produced_ = made;
      return taken > 0;
    }
    // The number of blocks is capped, since each costs a copy of the history and of the input.
    for (size_t left = 4 + expected / (8 * kKiB); left > 0 && NextByte() < input_.size(); left--) {
      const uint64_t bits = BitsAt(input_, bit_);
      const unsigned type = bits >> 1 & 3;
      const bool is_last = bits & 1;
      const bool is_done = type == kStoredBlock ? CopyStoredBlock()
                                                : type == kDynamicBlock && InflateDynamic(is_last);
      if (!is_done || is_last) return is_done;
    }
    return false;
  }

  bool CopyStoredBlock() {
    bit_ += 3;
    const size_t start = NextByte() + 4;
    const uint64_t sizes = BitsAt(input_, 8 * NextByte());
    const size_t length = sizes & 0xffff;
    if (length != (~sizes >> 16 & 0xffff) || start + length > input_.size() ||
        length > output_.size() - produced_) {
      return false;
    }
    std::copy_n(input_.begin() + start, length, output_.begin() + produced_);
    produced_ += length;
    bit_ = 8 * (start + length);
    return true;
  }

  // libdeflate takes only whole streams. So a block among others is made into one: a stored block
  // with the `history` that it may refer back to, and then the block itself, marked as the last.
  Bytes MakeLoneBlock(size_t history) {
    const size_t length = std::min(input_.size() - NextByte(), kLongestBlockBytes);
    lone_block_.resize(kStoredHeaderBytes + kHistoryBytes + kLongestBlockBytes + 8);
    const uint64_t stored_header = (history | (history ^ 0xffff) << 16) << 8;
    for (size_t i = 0; i < kStoredHeaderBytes; i++) lone_block_[i] = stored_header >> 8 * i;
    uint8_t *const block = std::copy_n(output_.begin() + (produced_ - history), history,
                                       &lone_block_[kStoredHeaderBytes]);
    for (size_t i = 0; i < length; i += 7) {
      uint64_t word = BitsAt(input_, bit_ + 8 * i);
      if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
      std::memcpy(block + i, &word, 8);
    }
    block[0] |= 1;
    return {lone_block_.data(), block + length};
  }

  bool InflateDynamic(bool is_last) {
    DynamicHeader header;
    if (!header.IsHarmless(input_, bit_ + 3)) return false;

    const size_t history = std::min(produced_, kHistoryBytes);
    const bool is_aligned_end = is_last && bit_ % 8 == 0;
    const bool is_whole_stream = is_aligned_end && history == 0;
    const Bytes stream = is_whole_stream ? input_.subspan(NextByte()) : MakeLoneBlock(history);
    const size_t preamble = is_whole_stream ? 0 : kStoredHeaderBytes + history;
    const std::span<uint8_t> room = output_.subspan(produced_ - history);
    const Sizes sizes = Leniently(decompressor_, stream, room);
    if (sizes.taken == 0) return false;
    produced_ += sizes.made - history;

    const auto is_unread = [&](uint64_t bit) {
      uint8_t &byte = lone_block_[preamble + (bit - bit_) / 8];
      const auto mask = static_cast<uint8_t>(1 << (bit - bit_) % 8);
      byte ^= mask;
      const bool same = Leniently(decompressor_, stream, room) == sizes;
      byte ^= mask;
      // A failed attempt may have left anything in the output.
      if (!same) Leniently(decompressor_, stream, room);
      return same;
    };
    // libdeflate reports the end only to the byte, which suffices for a byte-aligned last block.
    const uint64_t limit = bit_ + 8 * (sizes.taken - preamble);
    const std::optional<uint64_t> end =
        is_aligned_end ? limit : header.FindEnd(input_, limit, is_unread);
    bit_ = end.value_or(0);
    return end.has_value();
  }

  const Decompressor decompressor_{libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  // This one keeps the fixed code's tables from one block to the next.
  const Decompressor of_fixed_code_{libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
  std::vector<uint8_t> lone_block_;
  std::array<uint8_t, 8 * kKiB> roomy_;

  // The present stream, and how far it is inflated.
  Bytes input_;
  std::span<uint8_t> output_;  // which may have more room than the stream needs
  uint64_t bit_;
  size_t produced_;
};

}  // namespace git
