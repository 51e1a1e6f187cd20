#include "git/objects/loose.h"

#include <charconv>
#include <filesystem>

namespace git {

LooseObject::LooseObject(Worker &worker, const File &file)
    : progress_(worker.session.progress),
      file_(file),
      window_(file, kPieceBytes),
      stream_(worker, window_, 0, file.size()) {
  if (file.size() == 0) ThrowCorrupt("the file is empty");
  const Bytes piece = stream_.Next();
  const std::string_view text(reinterpret_cast<const char *>(piece.data()),
                              std::min(piece.size(), ObjectHeader::kMaxBytes));
  const size_t space = text.find(' ');
  const auto *name = std::find(std::begin(kTypeNames), std::end(kTypeNames), text.substr(0, space));
  if (space == text.npos || name == std::end(kTypeNames)) {
    ThrowCorrupt("the object has an unknown type");
  }
  type_ = static_cast<Type>(name - kTypeNames + 1);
  size_ = 0;
  std::from_chars(text.data() + space + 1, text.data() + text.size(), size_);
  // Comparing with the canonical header refuses every other spelling, such as a leading zero.
  const std::string header = std::string(*name) + ' ' + std::to_string(size_) + '\0';
  if (!text.starts_with(header)) {
    ThrowCorrupt("the size in the object's header is damaged");
  }
  if (size_ / kMostInflation > file.size()) {
    ThrowCorrupt("the object declares " + std::to_string(size_) +
                 " bytes, more than the file has room for");
  }
  worker.session.settings.CheckSize(size_, /*of_delta=*/false);
  first_piece_ = piece.subspan(header.size());
}

void LooseObject::Stream(const Sink &sink) {
  // The sizes of the files were not known when the task began.
  uint64_t reported = stream_.offset();
  progress_.work_total += file_.size() - reported;
  stream_.Drain(first_piece_, size_, [&](Bytes piece) {
    sink(piece);
    progress_.work_done += stream_.offset() - std::exchange(reported, stream_.offset());
  });
  if (const uint64_t stray = file_.size() - stream_.offset()) {
    ThrowCorrupt(std::to_string(stray) + " stray bytes follow the object's data");
  }
}

std::string LoosePath(const std::string &directory, const std::string &id) {
  constexpr auto kSeparator = static_cast<char>(std::filesystem::path::preferred_separator);
  return directory + kSeparator + id.substr(0, 2) + kSeparator + id.substr(2);
}

}  // namespace git
