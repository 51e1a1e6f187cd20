// Checking an index, by itself and against what its pack really holds.
#pragma once

#include "git/packs/pack-index.h"
#include "git/packs/pack.h"

namespace git {

// Whether git would open a pack of a repository. It looks only at the two headers, the index's size
// and whether the index has the pack's checksum. If not, it can read none of the objects.
bool GitWouldOpen(Pack &pack, const File &index_file);

class IndexCheck {
 public:
  // Checks the checksum, the order and the fan-out. Throws a FileFault if it cannot be read.
  IndexCheck(Pack &pack, const File &file);

  // Gives the pack the index's offsets as its entries, unless there is cause to doubt them.
  bool ListEntries();

  // Once the entries are resolved: checks each record, and names the objects that failed.
  void Compare();

 private:
  struct Place {
    uint64_t offset;
    uint32_t record;
  };

  void Report(std::string message, const IndexRecord *record = nullptr);
  void CompareRecord(const IndexRecord &record, const Entry &entry);

  Pack &pack_;
  PackIndex index_;
  bool sound_ = true;
  std::deque<Place> places_;  // by offset
};

}  // namespace git
