// The header of a deflate block with dynamic codes (RFC 1951, section 3.2.7), read only as far as
// strict-deflate.h needs it.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "git/bytes.h"

namespace git {

constexpr unsigned kEndOfBlock = 256, kMostLiteralsAndLengths = 286, kMostDistances = 30;
constexpr unsigned kLongestCode = 15, kLongestLengthCode = 7;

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
  // What a codeword stands for: one length, repeated. The bits after it add to the repeats.
  struct Decoded {
    uint8_t all_bits, code_bits, extra_mask, least;
    uint16_t share;  // of the length; see ShareOf()
    uint16_t keep;   // all ones if it repeats the previous length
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
    if (symbol == 16) return {static_cast<uint8_t>(bits + 2), bits, 3, 3, 0, 0xffff};
    if (symbol == 17) return {static_cast<uint8_t>(bits + 3), bits, 7, 3, 0, 0};
    return {static_cast<uint8_t>(bits + 7), bits, 127, 11, 0, 0};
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
    LengthReader lengths{input, code_, bit};
    while (lengths.end < total) lengths.Next();
    return lengths.end == total && lengths.sum == 2 * kAllStrings;
  }

  // The end of the block, given that it lies within the eight bits before `limit`. The codeword
  // that ends a block may fit in several places there. Then `is_unread(bit)` says whether the block
  // inflates the same with that bit flipped, which it cannot if the bit is part of that codeword.
  std::optional<uint64_t> FindEnd(Bytes input, uint64_t limit, auto is_unread) const {
    std::array<uint16_t, kMostLiteralsAndLengths + kMostDistances> shares{};
    for (LengthReader lengths{input, code_, lengths_start_}; lengths.end < literals_;) {
      const unsigned start = lengths.end;
      lengths.Next();
      std::fill_n(&shares[start], lengths.end - start, lengths.share);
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
  // Decodes the run-length-coded list of code lengths. It does not branch on the kind of a
  // codeword, which is unpredictable and would cost more than all the rest.
  struct LengthReader {
    const Bytes input;
    const LengthCode &code;
    uint64_t bit;
    uint64_t bits = 0;
    unsigned count = 0;
    unsigned end = 0;    // the symbol after those that the last codeword gave a length
    unsigned share = 0;  // of each of those
    unsigned sum = 0;    // of the shares of all symbols so far

    [[gnu::always_inline]] void Next() {
      // A codeword takes at most 14 bits, with those after it.
      if (count++ % 4 == 0) bits = BitsAt(input, bit);
      const LengthCode::Decoded &decoded = code.Decode(bits);
      const unsigned repeats = decoded.least + (bits >> decoded.code_bits & decoded.extra_mask);
      bits >>= decoded.all_bits;
      bit += decoded.all_bits;
      share = (share & decoded.keep) | decoded.share;
      sum += repeats * share;
      end += repeats;
    }
  };

  LengthCode code_;
  uint64_t lengths_start_ = 0;
  unsigned literals_ = 0;
};

}  // namespace git
