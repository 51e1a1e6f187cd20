// The format is RFC 1951's, inside RFC 1950's.
#ifdef SHA1SCOPE_LIBDEFLATE

#include "git/inflate/strict-deflate.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <new>
#include <utility>

#include "git/inflate/inflate.h"

namespace git {
namespace {

constexpr unsigned kStoredBlock = 0, kFixedBlock = 1, kDynamicBlock = 2;
constexpr uint64_t kZlibHeaderBits = 16;
constexpr unsigned kEndOfBlock = 256, kMostLiteralsAndLengths = 286, kMostDistances = 30;
constexpr unsigned kLongestCode = 15, kLongestLengthCode = 7;
constexpr size_t kHistoryBytes = 32 * kKiB;
constexpr size_t kStoredHeaderBytes = 5;
// The longest deflate block that zlib writes with git's settings.
constexpr size_t kLongestBlockBytes = 64 * kKiB;

// At least 57 bits from this bit on, lowest first, with zeros past the end.
[[gnu::always_inline]] inline uint64_t BitsAt(Bytes bytes, uint64_t bit) {
  const size_t at = bit / 8;
  uint64_t word = 0;
  if (std::endian::native == std::endian::little && at + 8 <= bytes.size()) {
    std::memcpy(&word, &bytes[at], 8);
  } else {
    for (size_t i = 0; i < 8 && at + i < bytes.size(); i++)
      word |= uint64_t{bytes[at + i]} << 8 * i;
  }
  return word >> bit % 8;
}

// Codewords are stored highest bit first.
constexpr unsigned Reversed(unsigned code, unsigned length) {
  unsigned reversed = 0;
  for (unsigned i = 0; i < length; i++) reversed |= (code >> i & 1) << (length - 1 - i);
  return reversed;
}

// A codeword's share of the code space, in units of 2^-15 (its Kraft weight). Length 0 has none.
constexpr unsigned kAllStrings = 1 << kLongestCode;
constexpr uint16_t ShareOf(unsigned length) { return (kAllStrings >> length) % kAllStrings; }

// The code in which a dynamic block's header gives the lengths of its two real codes.
class LengthCode {
 public:
  // What a codeword stands for: a run of one length. The bits after it add to the run.
  struct Decoded {
    uint8_t all_bits, code_bits, extra_mask, least_run;
    uint16_t share;  // of the length; see ShareOf()
    uint16_t keep;   // all ones if the length is that of the run before
  };

  // Reads the code's lengths. Returns false unless they form a complete prefix code.
  bool Read(Bytes input, uint64_t &bit, unsigned count) {
    static constexpr uint8_t kOrder[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                         11, 4,  12, 3, 13, 2, 14, 1, 15};
    static constexpr auto kReversed = [] {
      std::array<uint8_t, kSize> table{};
      for (unsigned i = 0; i < kSize; i++) table[i] = Reversed(i, kLongestLengthCode);
      return table;
    }();
    std::array<uint32_t, kLongestLengthCode + 1> symbols_of_length{};
    const uint64_t bits = BitsAt(input, bit);
    bit += 3 * count;
    for (unsigned i = 0; i < count; i++) symbols_of_length[bits >> 3 * i & 7] |= 1u << kOrder[i];

    // The table doubles with each length, so that each codeword is written once.
    unsigned used = 0;
    table_[0] = {};
    for (unsigned length = 1; length <= kLongestLengthCode; length++) {
      std::copy_n(table_.begin(), 1 << (length - 1), table_.begin() + (1 << (length - 1)));
      for (uint32_t rest = symbols_of_length[length]; rest != 0; rest &= rest - 1) {
        if (used == kSize) return false;
        table_[kReversed[used]] = Meaning(std::countr_zero(rest), length);
        used += kSize >> length;
      }
    }
    return used == kSize;
  }

  const Decoded &Decode(uint64_t bits) const { return table_[bits % kSize]; }

 private:
  static constexpr unsigned kSize = 1 << kLongestLengthCode;

  static Decoded Meaning(unsigned symbol, uint8_t bits) {
    if (symbol < 16) return {bits, bits, 0, 1, ShareOf(symbol), 0};
    const unsigned extra = symbol == 18 ? 7 : symbol - 14;
    return {static_cast<uint8_t>(bits + extra),
            bits,
            static_cast<uint8_t>((1 << extra) - 1),
            static_cast<uint8_t>(symbol == 18 ? 11 : 3),
            0,
            static_cast<uint16_t>(symbol == 16 ? 0xffff : 0)};
  }

  std::array<Decoded, kSize> table_;
};

class DynamicHeader {
 public:
  // Reads on from the block's type. True if both codes are complete and have only real symbols.
  bool IsHarmless(Bytes input, uint64_t bit) {
    const uint64_t counts = BitsAt(input, bit);
    bit += 14;
    literals_ = 257 + (counts & 31);
    const unsigned distances = 1 + (counts >> 5 & 31), total = literals_ + distances;
    if (literals_ > kMostLiteralsAndLengths || distances > kMostDistances ||
        !code_.Read(input, bit, 4 + (counts >> 10 & 15)) || code_.Decode(BitsAt(input, bit)).keep) {
      return false;
    }
    lengths_start_ = bit;

    // The lengths of both codes form one list. libdeflate refuses an oversubscribed code, so if the
    // shares add up to two whole code spaces, then neither code is incomplete.
    Runs runs{input, code_, bit};
    while (runs.end < total) runs.Next();
    return runs.end == total && runs.sum == 2 * kAllStrings;
  }

  // The end of the block, given that it lies within the eight bits before `limit`. The codeword
  // that ends a block may fit in several places there. Then `is_unread(bit)` says whether the block
  // inflates the same with that bit flipped, which it cannot if the bit is part of that codeword.
  std::optional<uint64_t> FindEnd(Bytes input, uint64_t limit, auto is_unread) const {
    std::array<uint16_t, kMostLiteralsAndLengths + kMostDistances> shares{};
    for (Runs runs{input, code_, lengths_start_}; runs.end < literals_;) {
      const unsigned start = runs.end;
      runs.Next();
      std::fill_n(&shares[start], runs.end - start, runs.share);
    }
    const unsigned own = shares[kEndOfBlock];
    if (own == 0) return std::nullopt;
    // Codewords are given out by length, and then by symbol.
    unsigned earlier = 0;
    for (unsigned symbol = 0; symbol < literals_; symbol++) {
      if (shares[symbol] > own || (shares[symbol] == own && symbol < kEndOfBlock))
        earlier += shares[symbol];
    }
    const unsigned length = kLongestCode - std::countr_zero(own);
    const unsigned codeword = Reversed(earlier / own, length);
    std::optional<uint64_t> found;
    for (uint64_t end = limit - 7; end <= limit; end++) {
      if ((BitsAt(input, end - length) & ((1 << length) - 1)) != codeword) continue;
      if (found && length < 8) return std::nullopt;
      if (found && is_unread(*found)) break;
      found = end;
    }
    return found;
  }

 private:
  // Decodes the run-length-coded list of code lengths. It does not branch on the kind of a run,
  // which is unpredictable and would cost more than all the rest.
  struct Runs {
    const Bytes input;
    const LengthCode &code;
    uint64_t bit;
    uint64_t bits = 0;
    unsigned count = 0;
    unsigned end = 0;    // the symbol after the last run
    unsigned share = 0;  // of each symbol in that run
    unsigned sum = 0;    // of the shares of all symbols so far

    [[gnu::always_inline]] void Next() {
      // A run takes at most 14 bits.
      if (count++ % 4 == 0) bits = BitsAt(input, bit);
      const LengthCode::Decoded &decoded = code.Decode(bits);
      const unsigned run = decoded.least_run + (bits >> decoded.code_bits & decoded.extra_mask);
      bits >>= decoded.all_bits;
      bit += decoded.all_bits;
      share = (share & decoded.keep) | decoded.share;
      sum += run * share;
      end += run;
    }
  };

  LengthCode code_;
  uint64_t lengths_start_ = 0;
  unsigned literals_ = 0;
};

}  // namespace

struct StrictDeflate::Cursor {
  const Bytes input;
  const std::span<uint8_t> output;
  const size_t expected;  // of the output, which may have more room
  uint64_t bit;
  size_t produced = 0;

  size_t NextByte() const { return (bit + 7) / 8; }

  bool CopyStoredBlock() {
    bit += 3;
    const size_t start = NextByte() + 4;
    const uint64_t sizes = BitsAt(input, 8 * NextByte());
    const size_t length = sizes & 0xffff;
    if (length != (~sizes >> 16 & 0xffff) || start + length > input.size() ||
        length > output.size() - produced) {
      return false;
    }
    std::copy_n(input.begin() + start, length, output.begin() + produced);
    produced += length;
    bit = 8 * (start + length);
    return true;
  }
};

StrictDeflate::StrictDeflate()
    : decompressor_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor),
      of_fixed_code_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {
  if (!decompressor_ || !of_fixed_code_) throw std::bad_alloc();
}

bool StrictDeflate::InflateRest(Cursor &cursor, libdeflate_decompressor *decompressor) {
  const Bytes block = cursor.input.subspan(cursor.NextByte());
  size_t taken = 0;
  const int failure = libdeflate_deflate_decompress_ex(decompressor, block.data(), block.size(),
                                                       cursor.output.data(), cursor.output.size(),
                                                       &taken, &cursor.produced);
  cursor.bit += 8 * taken;
  return !failure;
}

// libdeflate takes only whole streams. So a block among others is made into one: a stored block
// with the output that it may refer back to, and then the block itself, marked as the last.
bool StrictDeflate::InflateDynamicBlock(Cursor &cursor, bool is_last) {
  DynamicHeader header;
  if (!header.IsHarmless(cursor.input, cursor.bit + 3)) return false;

  const size_t history = std::min(cursor.produced, kHistoryBytes);
  const size_t available = cursor.input.size() - cursor.NextByte();
  Bytes stream = cursor.input.last(available);
  size_t preamble = 0;
  if (!is_last || history > 0 || cursor.bit % 8 != 0) {
    preamble = kStoredHeaderBytes + history;
    const size_t length = std::min(available, kLongestBlockBytes);
    lone_block_.resize(kStoredHeaderBytes + kHistoryBytes + kLongestBlockBytes + 8);
    const uint64_t stored_header = (history | (history ^ 0xffff) << 16) << 8;
    for (size_t i = 0; i < kStoredHeaderBytes; i++) lone_block_[i] = stored_header >> 8 * i;
    std::copy_n(cursor.output.begin() + (cursor.produced - history), history,
                &lone_block_[kStoredHeaderBytes]);
    uint8_t *const block = &lone_block_[preamble];
    for (size_t i = 0; i < length; i += 7) {
      uint64_t word = BitsAt(cursor.input, cursor.bit + 8 * i);
      if constexpr (std::endian::native == std::endian::big) word = __builtin_bswap64(word);
      std::memcpy(block + i, &word, 8);
    }
    block[0] |= 1;
    stream = {lone_block_.data(), preamble + length};
  }

  const std::span<uint8_t> room = cursor.output.subspan(cursor.produced - history);
  // Returns the number of bytes consumed and produced, or two zeros on failure.
  const auto inflate = [&] {
    std::pair<size_t, size_t> sizes;
    const int failure =
        libdeflate_deflate_decompress_ex(decompressor_.get(), stream.data(), stream.size(),
                                         room.data(), room.size(), &sizes.first, &sizes.second);
    return failure ? std::pair<size_t, size_t>{} : sizes;
  };
  const std::pair<size_t, size_t> sizes = inflate();
  if (sizes.first == 0) return false;
  cursor.produced += sizes.second - history;

  const auto is_unread = [&](uint64_t bit) {
    uint8_t &byte = lone_block_[preamble + (bit - cursor.bit) / 8];
    const auto mask = static_cast<uint8_t>(1 << (bit - cursor.bit) % 8);
    byte ^= mask;
    const bool same = inflate() == sizes;
    byte ^= mask;
    // A failed attempt may have left anything in the output.
    if (!same) inflate();
    return same;
  };
  // libdeflate reports the end only to the byte, which suffices for a byte-aligned last block.
  const uint64_t limit = cursor.bit + 8 * (sizes.first - preamble);
  const std::optional<uint64_t> end =
      is_last && cursor.bit % 8 == 0 ? limit : header.FindEnd(cursor.input, limit, is_unread);
  cursor.bit = end.value_or(0);
  return end.has_value();
}

// libdeflate uses a slower loop for about the last 300 bytes of its output buffer, which is much of
// a usual commit or delta. So a short object is inflated into a larger buffer, and then copied.
std::optional<size_t> StrictDeflate::Inflate(Bytes input, std::span<uint8_t> output,
                                             bool has_passed_before) {
  constexpr size_t kSpareBytes = 512;
  const bool is_short = output.size() + kSpareBytes <= roomy_.size();
  Cursor cursor{input, is_short ? std::span(roomy_).first(output.size() + kSpareBytes) : output,
                output.size(), kZlibHeaderBits};
  const std::optional<size_t> length = InflateBlocks(cursor, has_passed_before);
  if (!length || cursor.produced != output.size()) return std::nullopt;
  if (is_short) std::copy_n(roomy_.begin(), output.size(), output.begin());
  return length;
}

std::optional<size_t> StrictDeflate::InflateBlocks(Cursor &cursor, bool has_passed_before) {
  const Bytes input = cursor.input;
  if (input.size() < 2 || !IsZlibHeader(input[0], input[1])) return std::nullopt;
  // The number of blocks is capped, since each costs a copy of the history and of the input.
  size_t blocks_left = 4 + cursor.expected / (8 * kKiB);
  // The fixed code includes all four invalid symbols. libdeflate reads the two lengths as 258, and
  // the two distances as more than that, and a match needs a byte before it. So none of them can
  // occur in an output of at most 258 bytes.
  constexpr unsigned kLongestMatch = 258, kOnlyBlockIsFixed = kFixedBlock << 1 | 1;
  const bool is_fixed = BitsAt(input, cursor.bit) % 8 == kOnlyBlockIsFixed;
  bool is_last = has_passed_before || (is_fixed && cursor.expected <= kLongestMatch);
  if (is_last && !InflateRest(cursor, (is_fixed ? of_fixed_code_ : decompressor_).get()))
    return std::nullopt;
  while (!is_last) {
    if (cursor.NextByte() >= input.size() || blocks_left-- == 0) return std::nullopt;
    const uint64_t bits = BitsAt(input, cursor.bit);
    const unsigned type = bits >> 1 & 3;
    is_last = bits & 1;
    const bool done = type == kStoredBlock
                          ? cursor.CopyStoredBlock()
                          : type == kDynamicBlock && InflateDynamicBlock(cursor, is_last);
    if (!done) return std::nullopt;
  }
  const size_t end = cursor.NextByte() + 4;
  if (end > input.size() ||
      Load32(&input[end - 4]) != libdeflate_adler32(1, cursor.output.data(), cursor.produced)) {
    return std::nullopt;
  }
  return end;
}

}  // namespace git

#endif
