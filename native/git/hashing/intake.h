// Takes one thread's objects from their sources to the hash queue, and notes their links.
#pragma once

#include "git/hashing/hash-queue.h"
#include "git/links/ledger.h"

namespace git {

class Intake {
 public:
  Intake(Worker &worker, ObjectFormat format, const Ledger &ledger)
      : worker_(worker), links_(worker, ledger), queue_(worker, format) {}

  // Hashes the object that `source` yields for the entry at `offset`. `base` is null unless it is a
  // delta. Returns the object, or null if it was too large to hold and was hashed as a stream. An
  // object that `is_base` is always held.
  SharedBase Add(Source &source, Type type, uint64_t offset, const Base *base, bool is_base,
                 HashQueue::Done done) {
    const Settings &settings = worker_.session.settings;
    const uint32_t depth = base ? base->depth + 1 : 0;
    if (is_base) settings.CheckSize(source.size(), /*of_delta=*/true);
    std::optional<Content> content =
        is_base || links_.Reads(type) ? source.Materialize(worker_) : source.InMemory(worker_);
    if (!content) {
      done(queue_.HashStream(source, type, depth), nullptr);
      return nullptr;
    }
    const auto object = std::make_shared<Base>(Base{{std::move(*content), type, depth}});
    if (links_.Reads(type))
      links_.Note(*object, offset, object->parse, {base, base ? &base->parse : nullptr});
    if (object->content.data() && source.size() <= settings.WholeBytes()) {
      queue_.Add(object, is_base, base, source.unchanged_prefix(), std::move(done));
    } else {
      HeldBytes held(worker_.session, object->content);
      done(queue_.HashStream(held, type, depth), object);
    }
    return object;
  }

  // Rebuilds an object that is already hashed, so that it can serve as a base for its deltas.
  SharedBase Hold(Source &source, Type type, uint64_t offset, uint32_t depth) {
    worker_.session.settings.CheckSize(source.size(), /*of_delta=*/true);
    const auto object = std::make_shared<Base>(Base{{source.Materialize(worker_), type, depth}});
    // Parsing restores the tree's outline, so that only changed entries are parsed in its deltas.
    if (type == Type::kTree && links_.Reads(type)) links_.Note(*object, offset, object->parse, {});
    return object;
  }

  // Calls `work`, and then finishes all that it added, even if it throws: an object that was read
  // before a fault or a cancellation may hold an attack.
  void FinishAfter(const std::function<void()> &work) {
    std::exception_ptr failure;
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
    while (!queue_.empty()) queue_.HashPieces();
    links_.Flush();
    if (failure) std::rethrow_exception(failure);
  }

  HashQueue &queue() { return queue_; }

 private:
  Worker &worker_;
  LinkWriter links_;
  HashQueue queue_;
};

}  // namespace git
