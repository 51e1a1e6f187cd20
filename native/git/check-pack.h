// Checks one pack from end to end. Start reading the reader here.
#pragma once

#include "git/object.h"
#include "git/session.h"

namespace git {

struct PackFiles {
  std::string path;
  uint64_t start = 0;                  // past a bundle's header
  std::optional<ObjectFormat> format;  // a lone pack does not say
  std::string index_path;              // or empty
};

// Also writes an index to `new_index_path`, if that is not empty and nothing was found.
// Returns the pack's format.
ObjectFormat CheckPack(Session &session, const PackFiles &files, const std::string &new_index_path,
                       Findings &findings);

}  // namespace git
