// Loose objects: one file each, a zlib stream of "blob 12\0" and the bytes.
#pragma once

#include "git/links/object-table.h"

namespace git {

class LooseObject final : public Source {
 public:
  // Reads the header. Throws a Fault if that is damaged or declares too much.
  LooseObject(Worker &worker, const File &file);

  Type type() const { return type_; }
  uint64_t size() const override { return size_; }
  // Only one of these may be called, once.
  void Fill(uint8_t *into) override;
  void Stream(const Sink &sink) override;

 private:
  Progress &progress_;
  const File &file_;
  Window window_;
  ZlibStream stream_;
  Bytes first_piece_;
  Type type_;
  uint64_t size_;
};

std::string LoosePath(const std::string &directory, const std::string &id);

// The objects with these ids, in hex as their files spell them, in an objects folder.
struct LooseFiles {
  std::string directory;
  ObjectFormat format;
  std::vector<std::string> ids;
  ObjectTable *table = nullptr;  // of the folder, if links are checked
  bool is_visible = true;
};

void CheckLoose(Session &session, const LooseFiles &files, Findings &findings);

}  // namespace git
