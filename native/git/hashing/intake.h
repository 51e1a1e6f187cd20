// Takes one thread's objects from their sources to the hash queue, and notes their links on the
// way.
#pragma once

#include "git/hashing/hash-queue.h"
#include "git/links/object-table.h"

namespace git {

class Intake {
 public:
  Intake(Worker &worker, ObjectFormat format, const Ledger &ledger)
      : worker_(worker), links_(worker, ledger), queue_(worker, format) {}

  // Hashes the object that `source` yields for the entry at `offset`. `base` is null unless it is a
  // delta. Returns the object, or null if it was too large to hold and was hashed as a stream. An
  // object that `is_base` is always held.
  SharedBase Add(Source &source, Type type, uint64_t offset, const Base *base, bool is_base,
                 HashQueue::Done done);
  // Rebuilds an object that is already hashed, so that it can serve as a base for its deltas.
  SharedBase Hold(Source &source, Type type, uint64_t offset, uint32_t depth);

  // Calls `work`, and then finishes all that it added, even if it throws: an object that was read
  // before a fault or a cancellation may hold an attack.
  void FinishAfter(const std::function<void()> &work);

  HashQueue &queue() { return queue_; }

 private:
  Worker &worker_;
  LinkWriter links_;
  HashQueue queue_;
};

}  // namespace git
