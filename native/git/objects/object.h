// What git calls an object, and how it names one.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>

#include "git/bytes.h"

namespace git {

enum class ObjectFormat { kSha1, kSha256 };

constexpr size_t IdBytes(ObjectFormat format) { return format == ObjectFormat::kSha1 ? 20 : 32; }

// The numbers are those in a pack.
enum class Type : uint8_t { kCommit = 1, kTree, kBlob, kTag, kOffsetDelta = 6, kRefDelta };

constexpr bool IsDelta(Type type) { return type >= Type::kOffsetDelta; }

inline constexpr Text kTypeNames[] = {"commit", "tree", "blob", "tag"};

constexpr size_t TypeIndex(Type type) { return static_cast<size_t>(type) - 1; }
inline std::string NameOf(Type type) { return std::string(kTypeNames[TypeIndex(type)]); }

// An object's id or a file's checksum. A SHA-1 is padded with zeros.
struct Id {
  std::array<uint8_t, 32> bytes{};

  static Id From(Bytes raw) {
    Id id;
    std::copy(raw.begin(), raw.end(), id.bytes.begin());
    return id;
  }

  // Parses hex digits of either case. Returns nothing for any other text, or for a wrong length.
  static std::optional<Id> FromHex(Text hex) {
    static constexpr auto kValues = [] {
      std::array<int8_t, 256> values{};
      values.fill(-1);
      for (int8_t i = 0; i < 16; i++)
        values["0123456789abcdef"[i]] = values["0123456789ABCDEF"[i]] = i;
      return values;
    }();
    if (hex.size() != 40 && hex.size() != 64) return std::nullopt;
    Id id;
    for (size_t i = 0; i < hex.size(); i += 2) {
      const int high = kValues[static_cast<uint8_t>(hex[i])],
                low = kValues[static_cast<uint8_t>(hex[i + 1])];
      if ((high | low) < 0) return std::nullopt;
      id.bytes[i / 2] = static_cast<uint8_t>(high << 4 | low);
    }
    return id;
  }

  Bytes Raw(ObjectFormat format) const { return {bytes.data(), IdBytes(format)}; }

  std::string Hex(ObjectFormat format) const {
    std::string hex;
    for (const uint8_t byte : Raw(format)) {
      hex += "0123456789abcdef"[byte >> 4];
      hex += "0123456789abcdef"[byte & 15];
    }
    return hex;
  }

  bool operator==(const Id &) const = default;
  bool operator<(const Id &other) const {
    return std::memcmp(bytes.data(), other.bytes.data(), bytes.size()) < 0;
  }
};

// The "blob 12\0" that is hashed ahead of an object's bytes.
class ObjectHeader {
 public:
  static constexpr size_t kMaxBytes = 32;

  ObjectHeader(Type type, uint64_t size);

  Bytes bytes() const { return BytesOf({text_, length_}); }

 private:
  char text_[kMaxBytes]{};
  size_t length_ = 0;
};

}  // namespace git
