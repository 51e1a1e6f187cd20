// The tables of a repository's own store and of its alternates, seen as one and only read.
#pragma once

#include <map>

#include "git/links/object-table.h"

namespace git {

class Stores {
 public:
  // In a partial clone, promised objects may be absent.
  Stores(const std::vector<const ObjectTable *> &tables, bool is_partial)
      : tables_(tables), is_partial_(is_partial) {}

  // The record of the best copy, and among equals the first. An id always gives the same one.
  const Record &Best(const Id &id) {
    const Record *best = nullptr;
    for (const ObjectTable *table : tables_) {
      const Record *const record = table->Find(id);
      if (record && (!best || record->state > best->state)) best = record;
      if (best && best->state == Record::State::kSound) break;
    }
    return best ? *best : unknown_.try_emplace(id, Record{id}).first->second;
  }

  // Whether any table's record of an id passes the test.
  bool Any(const Id &id, auto test) const {
    return std::ranges::any_of(tables_, [&](const ObjectTable *table) {
      const Record *const record = table->Find(id);
      return record && test(*record);
    });
  }

  bool IsPromised(const Record &best) const {
    return is_partial_ && best.state < Record::State::kLost &&
           Any(best.id, [](const Record &record) { return record.is_promised; });
  }

  bool IsMissing(const Record &best) const {
    return best.state < Record::State::kUnsound && !IsPromised(best);
  }

 private:
  const std::vector<const ObjectTable *> &tables_;
  const bool is_partial_;
  std::map<Id, Record> unknown_;  // ids that no table has
};

}  // namespace git
