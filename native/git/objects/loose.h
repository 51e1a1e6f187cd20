// Loose objects: one file each, a zlib stream of "blob 12\0" and the bytes.
#pragma once

#include "git/objects/source.h"

namespace git {

class LooseObject final : public Source {
 public:
  // Reads the header. Throws a Fault if that is damaged or declares too much.
  LooseObject(Worker &worker, const File &file);

  Type type() const { return type_; }
  uint64_t size() const override { return size_; }
  // It can be read only once.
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

}  // namespace git
