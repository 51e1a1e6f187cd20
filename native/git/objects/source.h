// Where an object's bytes come from: a compressed entry, a loose file, or a delta on a base.
#pragma once

#include "git/objects/object.h"
#include "git/session.h"

namespace git {

struct Checkpoint;

// An object's bytes, and what its deltas need to know of it.
struct Object {
  Content content;
  Type type;
  uint32_t depth = 0;  // the number of deltas between it and a whole object
  std::vector<std::shared_ptr<Checkpoint>> checkpoints = {};  // at even steps through a tree
  std::vector<uint32_t> outline = {};                         // of a tree; see links/links.h
  std::vector<uint32_t> changes = {};                         // the same, if Ledger::notes_changes
  bool is_plain = false;                                      // see receiving/spelling.h

  // What it costs a cache to keep this, with the cache's own nodes.
  uint64_t Weight() const {
    constexpr uint64_t kBookkeeping = 384;
    return Buffer::CapacityFor(Content::kHeadroom + content.size()) + kBookkeeping;
  }
};

using SharedObject = std::shared_ptr<const Object>;

// Both ways of reading give exactly size() bytes, or throw.
class Source {
 public:
  virtual uint64_t size() const = 0;
  // The fast way, for what is small.
  virtual void Fill(uint8_t *into) = 0;
  // The way that takes constant memory.
  virtual void Stream(const Sink &sink) = 0;
  // After Fill(): how many leading bytes are known to be the same as a base's.
  virtual uint64_t unchanged_prefix() const { return 0; }

  // The bytes, if they are few and the budget has room for them.
  virtual std::optional<Content> InMemory(Worker &worker) {
    if (size() > worker.session.settings.WholeBytes()) return std::nullopt;
    Content content(worker.session.storage, size());
    if (!content.data()) return std::nullopt;
    Fill(content.data());
    return content;
  }

  // The bytes, in the scratch file if need be.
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
  void Fill(uint8_t *into) override { content_.Read(0, {into, static_cast<size_t>(size())}); }

  void Stream(const Sink &sink) override {
    std::vector<uint8_t> buffer(std::min<uint64_t>(size(), kPieceBytes));
    for (uint64_t offset = 0; offset < size(); offset += buffer.size()) {
      worker_.session.ThrowIfCancelled();
      buffer.resize(std::min<uint64_t>(buffer.size(), size() - offset));
      content_.Read(offset, buffer);
      sink(buffer);
    }
  }

 private:
  Worker &worker_;
  const Content &content_;
};

inline bool AreEqual(Worker &worker, const Object &a, const Object &b) {
  if (a.type != b.type || a.content.size() != b.content.size()) return false;
  bool equal = true;
  uint64_t offset = 0;
  std::vector<uint8_t> other;
  HeldBytes(worker, a.content).Stream([&](Bytes piece) {
    other.resize(piece.size());
    b.content.Read(offset, other);
    offset += piece.size();
    equal &= std::ranges::equal(piece, other);
  });
  return equal;
}

}  // namespace git
