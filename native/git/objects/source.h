// Where an object's bytes come from: a compressed entry, a loose file, or a delta on a base.
#pragma once

#include "git/objects/object.h"
#include "git/session.h"

namespace git {

struct Object {
  Content content;
  Type type;
  uint32_t depth = 0;  // the number of deltas between it and a whole object

  // The memory that this object takes in a cache, including the cache's own nodes.
  uint64_t Weight() const {
    constexpr uint64_t kBookkeeping = 384;
    return Buffer::CapacityFor(Content::kHeadroom + content.size()) + kBookkeeping;
  }
};

using SharedObject = std::shared_ptr<const Object>;

// The stream that starts at an offset of a file. A worker reads one at a time.
class ZlibStream {
 public:
  ZlibStream(Worker &worker, Window &window, uint64_t offset, uint64_t limit);

  // The next inflated bytes, or none at the end. Fewer than `most` only at the end.
  Bytes Next(size_t most = kPieceBytes);
  // Like Next(), but returns nothing instead of throwing, which is slow when most guesses fail.
  std::optional<Bytes> TryNext(size_t most);
  // Hands `first` and then the rest of the stream to `sink`. Throws unless that is `size` bytes.
  void Drain(Bytes first, uint64_t size, const Sink &sink);
  // How far the file has been read.
  uint64_t offset() const { return offset_; }

 private:
  Worker &worker_;
  Window &window_;
  uint64_t offset_;
  const uint64_t limit_;
  int status_ = 0;  // zlib's last return code
};

// A producer of one object's bytes. Fill() and Stream() give exactly size() bytes, or throw.
class Source {
 public:
  virtual uint64_t size() const = 0;
  // Writes the whole object to `into`. This is the faster way for small objects.
  virtual void Fill(uint8_t *into) {
    Stream([&into](Bytes piece) { into = std::copy(piece.begin(), piece.end(), into); });
  }
  // Passes the object to `sink` in pieces, in constant memory.
  virtual void Stream(const Sink &sink) = 0;
  // After Fill(): how many leading bytes are known to be the same as a base's.
  virtual uint64_t unchanged_prefix() const { return 0; }

  // Reads the object into memory, or returns nothing if it is too large or the budget is spent.
  virtual std::optional<Content> InMemory(Worker &worker) {
    if (size() > worker.session.settings.WholeBytes()) return std::nullopt;
    Content content(worker.session.storage, size());
    if (!content.data()) return std::nullopt;
    Fill(content.data());
    return content;
  }

  // Reads the object into memory if it fits, and otherwise into the scratch file.
  Content Materialize(Worker &worker) {
    if (std::optional<Content> content = InMemory(worker)) return std::move(*content);
    Content content(worker.session.storage, size());
    Stream([&](Bytes piece) { content.Append(piece); });
    return content;
  }

 protected:
  ~Source() = default;
};

// Bytes that are held already, in memory or in the scratch file.
class HeldBytes final : public Source {
 public:
  HeldBytes(Worker &worker, const Content &content) : worker_(worker), content_(content) {}

  uint64_t size() const override { return content_.size(); }
  void Stream(const Sink &sink) override;

 private:
  Worker &worker_;
  const Content &content_;
};

bool AreEqual(Worker &worker, const Object &a, const Object &b);

}  // namespace git
