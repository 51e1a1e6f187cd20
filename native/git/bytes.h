// Byte ranges, and the big-endian numbers of git's file formats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

namespace git {

using Bytes = std::span<const uint8_t>;
using Text = std::string_view;

inline Text TextOf(Bytes raw) { return {reinterpret_cast<const char *>(raw.data()), raw.size()}; }
inline Bytes BytesOf(Text raw) {
  return {reinterpret_cast<const uint8_t *>(raw.data()), raw.size()};
}

// Takes a long sequence of bytes piece by piece. A piece is valid only during the call.
using Sink = std::function<void(Bytes)>;

inline constexpr uint64_t kKiB = 1 << 10;
inline constexpr uint64_t kMiB = 1 << 20;
inline constexpr uint64_t kGiB = 1 << 30;

// The size of a Sink's pieces: long enough for the hash kernels, short enough to stay in cache.
inline constexpr size_t kPieceBytes = 128 * kKiB;

// Asks the CPU for a struct of up to two cache lines that will soon be read. gcc takes code that
// only prefetches for code that does nothing, and drops it unless it has another effect.
inline void Prefetch(const auto *item) {
  __builtin_prefetch(item);
  __builtin_prefetch(reinterpret_cast<const char *>(item + 1) - 1);
  __asm__ volatile("");
}

// Adds a varint byte's low seven bits to `size` at `shift`. Returns false if the size overflows,
// which zero padding never causes.
inline bool AddSizeBits(uint64_t &size, uint8_t byte, unsigned shift) {
  const uint64_t bits = byte & 0x7f;
  if (bits == 0) return true;
  if (shift >= 64 || bits << shift >> shift != bits) return false;
  size |= bits << shift;
  return true;
}

inline uint32_t Load32(const uint8_t *from) {
  return uint32_t{from[0]} << 24 | uint32_t{from[1]} << 16 | uint32_t{from[2]} << 8 | from[3];
}

inline uint64_t Load64(const uint8_t *from) {
  return uint64_t{Load32(from)} << 32 | Load32(from + 4);
}

inline void Store32(uint8_t *to, uint32_t value) {
  for (int i = 0; i < 4; i++) to[i] = static_cast<uint8_t>(value >> (24 - 8 * i));
}

}  // namespace git
