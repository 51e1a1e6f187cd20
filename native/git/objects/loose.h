// Loose objects: one file each, a zlib stream of "blob 12\0" and the bytes.
#pragma once

#include <charconv>
#include <filesystem>

#include "git/objects/source.h"
#include "git/objects/zlib-stream.h"

namespace git {

inline std::string LoosePath(const std::string &directory, const std::string &id) {
  constexpr auto kSeparator = static_cast<char>(std::filesystem::path::preferred_separator);
  return directory + kSeparator + id.substr(0, 2) + kSeparator + id.substr(2);
}

class LooseObject final : public Source {
 public:
  // Reads the header. Throws a Fault if that is damaged or declares too much.
  LooseObject(Worker &worker, const File &file) : worker_(worker), file_(file) {
    if (file.size() == 0) ThrowCorrupt("the file is empty");
    const Bytes piece = stream_.Next();
    const Text text = TextOf(piece).substr(0, ObjectHeader::kMaxBytes);
    const size_t space = text.find(' ');
    const auto *name =
        std::find(std::begin(kTypeNames), std::end(kTypeNames), text.substr(0, space));
    if (space == text.npos || name == std::end(kTypeNames)) {
      ThrowCorrupt("the object has an unknown type");
    }
    type_ = static_cast<Type>(name - kTypeNames + 1);
    std::from_chars(text.data() + space + 1, text.data() + text.size(), size_);
    // Comparing with the canonical header refuses every other spelling, such as a leading zero.
    const std::string header = std::string(*name) + ' ' + std::to_string(size_) + '\0';
    if (!text.starts_with(header)) ThrowCorrupt("the size in the object's header is damaged");
    CheckRoom(size_, file.size(), "file");
    worker.session.settings.CheckSize(size_, /*of_delta=*/false);
    first_piece_ = piece.subspan(header.size());
  }

  Type type() const { return type_; }
  uint64_t size() const override { return size_; }

  // The object can be streamed only once, since its zlib stream cannot be rewound.
  void Stream(const Sink &sink) override {
    // The sizes of the files were not known when the task began.
    uint64_t reported = stream_.offset();
    Progress &progress = worker_.session.progress;
    progress.work_total += file_.size() - reported;
    stream_.Drain(first_piece_, size_, [&](Bytes piece) {
      sink(piece);
      progress.work_done += stream_.offset() - std::exchange(reported, stream_.offset());
    });
    CheckEnd(stream_.offset(), file_.size());
  }

 private:
  Worker &worker_;
  const File &file_;
  Window window_{file_, kPieceBytes};
  ZlibStream stream_{worker_, window_, 0, file_.size()};
  Bytes first_piece_;
  Type type_;
  uint64_t size_ = 0;
};

}  // namespace git
