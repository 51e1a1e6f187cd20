// The tables of a repository's own store and of its alternates, seen as one and only read.
#pragma once

#include "git/walks/reachability.h"

namespace git {

class Stores {
 public:
  explicit Stores(const History &history) : history_(history) {}

  // The record of an id's best copy, the first among equals. An id always gives the same record.
  const Record &Best(const Id &id) {
    const Record *best = nullptr;
    for (const ObjectTable *table : history_.tables) {
      const Record *const record = table->Find(id);
      if (record && (!best || record->state > best->state)) best = record;
      if (best && best->state == Record::State::kSound) break;
    }
    return best ? *best : unknown_.try_emplace(id, Record{id}).first->second;
  }

  // Whether any table's record of an id passes the test.
  bool Any(const Id &id, auto test) const {
    return std::ranges::any_of(history_.tables, [&](const ObjectTable *table) {
      const Record *const record = table->Find(id);
      return record && test(*record);
    });
  }

  bool IsPromised(const Record &best) const {
    return history_.is_partial && best.state < Record::State::kLost &&
           Any(best.id, [](const Record &record) { return record.is_promised; });
  }

  bool IsMissing(const Record &best) const {
    return best.state < Record::State::kUnsound && !IsPromised(best);
  }

 private:
  const History &history_;
  std::map<Id, Record> unknown_;  // ids that no table has
};

}  // namespace git
