// What the fuzz targets share. scripts/fuzz.mjs builds and runs them.
//
// Random bytes never get past a zlib checksum, so each target builds a well-formed file from its
// input and then damages it as the input says. That is also why none needs a seed corpus.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>
#include <unistd.h>

#include <cassert>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "git/hashing/hasher.h"

namespace fuzz {

using Buffer = std::vector<uint8_t>;

inline git::Settings DefaultSettings() {
  return {.kernel = sha1scope_kernel_default_many(),
          .detect = true,
          .contents = false,
          .libdeflate = true,
          .threads = 1,
          .memory = 16 * git::kMiB,
          .scratch_directory = std::filesystem::temp_directory_path(),
          .max_objects = 1000,
          .max_object_size = git::kMiB,
          .max_delta_size = 512 * git::kKiB,
          .max_expanded_size = 2 * git::kMiB};
}

inline git::ObjectFormat TakeFormat(FuzzedDataProvider &input) {
  return input.ConsumeBool() ? git::ObjectFormat::kSha256 : git::ObjectFormat::kSha1;
}

inline Buffer TakeBytes(FuzzedDataProvider &input, size_t most) {
  return input.ConsumeBytes<uint8_t>(input.ConsumeIntegralInRange<size_t>(0, most));
}

inline void Append(Buffer &to, git::Bytes bytes) {
  to.insert(to.end(), bytes.begin(), bytes.end());
}

inline void AppendSize(Buffer &to, uint64_t size) {
  for (; size >= 0x80; size >>= 7) to.push_back(0x80 | (size & 0x7f));
  to.push_back(size);
}

inline Buffer Deflate(git::Bytes bytes, int level) {
  Buffer deflated(compressBound(bytes.size()));
  uLongf length = deflated.size();
  compress2(deflated.data(), &length, bytes.data(), bytes.size(), level);
  deflated.resize(length);
  return deflated;
}

inline git::Id Hash(git::ObjectFormat format, git::Bytes first, git::Bytes second = {}) {
  static const git::Settings settings = DefaultSettings();
  git::Hasher hasher(settings, format);
  if (!first.empty()) hasher.Update(first);
  if (!second.empty()) hasher.Update(second);
  return hasher.Finish().id;
}

// Changes, inserts and cuts off bytes. Returns whether the file now differs.
inline bool Damage(FuzzedDataProvider &input, Buffer &file) {
  const Buffer before = file;
  for (int count = input.ConsumeIntegralInRange(0, 7); count > 0 && !file.empty(); count--) {
    const size_t at = input.ConsumeIntegralInRange<size_t>(0, file.size() - 1);
    const int how = input.ConsumeIntegralInRange(0, 7);
    if (how == 7) {
      file.resize(at);
    } else if (how == 6) {
      const Buffer extra = TakeBytes(input, 64);
      file.insert(file.begin() + at, extra.begin(), extra.end());
    } else {
      file[at] ^= input.ConsumeIntegral<uint8_t>();
    }
  }
  return file != before;
}

// A path of this process's own, with no file left at it afterwards.
class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string &name)
      : path(std::filesystem::temp_directory_path() / (std::to_string(getpid()) + name)) {}
  TemporaryFile(const std::string &name, git::Bytes bytes) : TemporaryFile(name) {
    std::ofstream(path).write(reinterpret_cast<const char *>(bytes.data()), bytes.size());
  }
  ~TemporaryFile() { std::filesystem::remove(path); }

  Buffer Read() const {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  const std::string path;
};

}  // namespace fuzz
