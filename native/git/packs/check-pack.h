// Checks one pack from end to end. Start reading the reader here.
#pragma once

#include "git/indexes/index-writer.h"
#include "git/links/object-table.h"

namespace git {

struct PackFiles {
  std::string path;
  uint64_t start = 0;                  // past a bundle's header
  std::optional<ObjectFormat> format;  // a lone pack does not say
  std::string index_path;              // or empty
  ObjectTable *table = nullptr;        // of its store, if links are checked
  bool in_repository = false;
  bool is_promisor = false;
  Inspectors inspectors = {};  // besides the one that notes links in `table`
};

// Also writes `new_index`, if that names a file and nothing was found.
// Returns the pack's format.
ObjectFormat CheckPack(Session &session, const PackFiles &files, const NewIndex &new_index,
                       Findings &findings);

}  // namespace git
