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
  HeldBytes(const Session &session, const Content &content)
      : session_(session), content_(content) {}

  uint64_t size() const override { return content_.size(); }

  // The bytes from `offset` on, until the next call: at least `wanted`, or all that there are.
  Bytes From(uint64_t offset, uint64_t wanted) {
    session_.ThrowIfCancelled();
    const uint64_t rest = size() - offset;
    if (content_.data()) return {content_.data() + offset, rest};
    if (offset < start_ || offset + std::min(rest, wanted) > start_ + buffer_.size()) {
      buffer_.resize(std::min(rest, 2 * wanted));
      content_.Read(start_ = offset, buffer_);
    }
    return Bytes(buffer_).subspan(offset - start_);
  }

  Bytes PieceAt(uint64_t offset) {
    return From(offset, kPieceBytes).first(std::min<uint64_t>(size() - offset, kPieceBytes));
  }

  void Stream(const Sink &sink) override {
    for (uint64_t offset = 0; offset < size(); offset += kPieceBytes) sink(PieceAt(offset));
  }

 private:
  const Session &session_;
  const Content &content_;
  std::vector<uint8_t> buffer_;
  uint64_t start_ = 0;
};

inline bool AreEqual(const Session &session, const Object &a, const Object &b) {
  HeldBytes first(session, a.content), second(session, b.content);
  bool equal = a.type == b.type && first.size() == second.size();
  for (uint64_t offset = 0; equal && offset < first.size(); offset += kPieceBytes) {
    equal = TextOf(first.PieceAt(offset)) == TextOf(second.PieceAt(offset));
  }
  return equal;
}

}  // namespace git
