// Where an object's bytes come from: a compressed entry, or a delta on a base.
#pragma once

#include "git/session.h"

namespace git {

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
  std::optional<Content> InMemory(Worker &worker) {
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

}  // namespace git
