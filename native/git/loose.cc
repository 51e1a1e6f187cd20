#include "git/loose.h"

#include <filesystem>

namespace git {
namespace {

void CheckOne(Worker &worker, const File &file, ObjectFormat format, const std::string &id,
              Findings &findings) {
  LooseObject object(worker, file);
  ObjectHasher hasher(worker, format, object.type(), object.size(), 0);
  // The sizes of the files were not known when the task began.
  Progress &progress = worker.session.progress;
  progress.work_total += file.size() - object.offset();
  uint64_t reported = object.offset();
  object.Stream([&](Bytes piece) {
    hasher.Update(piece);
    progress.work_done += object.offset() - reported;
    reported = object.offset();
  });
  worker.counts.inflations++;

  const Digest digest = hasher.Finish();
  if (const char *attack = digest.DescribeAttack()) {
    findings.Add({Kind::kCollision, attack, file.path(), std::nullopt, id});
  }
  if (const std::string actual = digest.id.Hex(format); actual != id) {
    ThrowCorrupt("the object hashes to " + actual + ", not to the id that its file is named for");
  }
}

}  // namespace

LooseObject::LooseObject(Worker &worker, const File &file)
    : file_(file), window_(file, kPieceBytes), stream_(worker, window_, 0, file.size()) {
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
  // Whatever is not the one right spelling, such as a leading zero, differs from this.
  const ObjectHeader header(type_, size_);
  if (!text.starts_with(
          {reinterpret_cast<const char *>(header.bytes().data()), header.bytes().size()})) {
    ThrowCorrupt("the size in the object's header is damaged");
  }
  if (size_ / kMostInflation > file.size()) {
    ThrowCorrupt("the object declares " + std::to_string(size_) +
                 " bytes, more than the file has room for");
  }
  worker.session.settings.CheckSize(size_, /*of_delta=*/false);
  first_piece_ = piece.subspan(header.bytes().size());
}

void LooseObject::Stream(const Sink &sink) {
  uint64_t missing = size_;
  Bytes piece = first_piece_;
  do {
    if (piece.size() > missing) ThrowCorrupt("the object has more bytes than it declares");
    missing -= piece.size();
    sink(piece);
  } while (!(piece = stream_.Next()).empty());
  if (missing != 0) ThrowCorrupt("the object has fewer bytes than it declares");
  if (offset() != file_.size()) {
    ThrowCorrupt(std::to_string(file_.size() - offset()) + " stray bytes follow the object's data");
  }
}

std::string LooseFiles::Path(const std::string &id) const {
  constexpr auto kSeparator = static_cast<char>(std::filesystem::path::preferred_separator);
  return directory + kSeparator + id.substr(0, 2) + kSeparator + id.substr(2);
}

void CheckLoose(Session &session, const LooseFiles &files, Findings &findings) {
  session.StartTask(Phase::kLoose, files.ids.size() * Progress::kWorkPerObject);
  std::atomic<size_t> next = 0;
  session.Run(files.ids.size(), [&](Worker &worker) {
    for (size_t i; (i = next++) < files.ids.size();) {
      session.ThrowIfCancelled();
      const std::string &id = files.ids[i];
      const std::string path = files.Path(id);
      try {
        CheckOne(worker, File(path, File::Mode::kRead), files.format, id, findings);
      } catch (const Fault &fault) {
        findings.Add({fault.kind, fault.message, path, std::nullopt, id});
      } catch (const FileFault &fault) {
        findings.Add({fault.kind, fault.message, path, std::nullopt, id});
      }
    }
  });
}

}  // namespace git
