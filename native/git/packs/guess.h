// Finding where an entry starts from the bytes alone, without the entry before it.
#pragma once

#include "git/packs/entry.h"

namespace git {

inline bool StartsSoundStream(Worker &worker, Window &window, const Entry &entry) {
  // Bytes that only look like a zlib stream seldom inflate this far without an error.
  constexpr size_t kEnough = 32 * kKiB;
  ZlibStream stream(worker, window, entry.offset + entry.header_bytes, entry.offset + 4 * kEnough);
  const std::optional<Bytes> start = stream.TryNext(kEnough);
  return start && start->size() == std::min<uint64_t>(entry.size, kEnough);
}

// How many bytes at the front start no entry, because no zlib header follows them closely enough.
// It looks at whole blocks, without a branch, so that the compiler can use vectors.
inline size_t CountHopeless(Bytes bytes) {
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

// The first offset in [from, to) at which an entry seems to start.
// It is a guess: a stored blob may itself hold a pack. Each false start uses up some `allowance`,
// in bytes inflated, and the search ends when there is none left.
inline std::optional<uint64_t> GuessEntryStart(Worker &worker, Window &window, ObjectFormat format,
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
    const uint64_t effort = worker.inflater.effort;
    if (StartsSoundStream(worker, window, entry)) return entry.offset;
    allowance -= kEffortOfATry + worker.inflater.effort - effort;
    bytes = {};
  }
  return std::nullopt;
}

}  // namespace git
