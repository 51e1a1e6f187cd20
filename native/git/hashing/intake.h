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

  // Takes the object that `source` makes of the entry at `offset`, from `base` if it is a delta.
  // Returns it, or null if it was too large to hold and has been hashed as a stream. One that
  // `is_base` is always held.
  SharedBase Add(Source &source, Type type, uint64_t offset, const Base *base, bool is_base,
                 HashQueue::Done done);
  // Makes an object that is hashed already once more, as a base for its deltas.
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
