#include "git/objects/loose.h"

#include <charconv>
#include <filesystem>

#include "git/objects/intake.h"

namespace git {
namespace {

class LooseCheck {
 public:
  LooseCheck(Worker &worker, const LooseFiles &files, const Ledger &ledger, Intake &intake,
             Findings &findings)
      : worker_(worker), files_(files), ledger_(ledger), findings_(findings), intake_(intake) {}

  void Check(const std::string &name) {
    try {
      const File file(LoosePath(files_.directory, name), File::Mode::kRead);
      LooseObject object(worker_, file);
      intake_.Add(object, object.type(), 0, nullptr, /*is_base=*/false,
                  [this, &name](const Digest &digest, auto &) { Finish(name, digest); });
      worker_.counts.inflations++;
    } catch (const Fault &fault) {
      Fail(name, fault.kind, fault.message, fault.limit);
    } catch (const FileFault &fault) {
      Fail(name, fault.kind, fault.message, fault.limit);
    }
  }

 private:
  static Id IdOf(const std::string &name) { return Id::FromHex(name).value(); }

  void Finish(const std::string &name, const Digest &digest) {
    if (const char *attack = digest.DescribeAttack()) Report(name, Kind::kCollision, attack);
    if (digest.id == IdOf(name)) return ledger_.Sound(digest.id, digest.type);
    Fail(name, Kind::kCorrupt,
         "the object hashes to " + digest.id.Hex(files_.format) +
             ", not to the id that its file is named for");
  }

  void Fail(const std::string &name, Kind kind, const std::string &message,
            const char *limit = nullptr) {
    if (kind != Kind::kVanished) ledger_.Unsound(IdOf(name));
    Report(name, kind, message, limit);
  }

  void Report(const std::string &name, Kind kind, const std::string &message,
              const char *limit = nullptr) {
    findings_.Add({kind, message, LoosePath(files_.directory, name), std::nullopt,
                   IdOf(name).Hex(files_.format), limit});
  }

  Worker &worker_;
  const LooseFiles &files_;
  const Ledger &ledger_;
  Findings &findings_;
  Intake &intake_;
};

}  // namespace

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
  // Whatever is not the one right spelling, such as a leading zero, differs from this.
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

void LooseObject::Fill(uint8_t *into) {
  Stream([&into](Bytes piece) { into = std::copy(piece.begin(), piece.end(), into); });
}

void LooseObject::Stream(const Sink &sink) {
  uint64_t missing = size_;
  Bytes piece = first_piece_;
  // The sizes of the files were not known when the task began.
  uint64_t reported = stream_.offset();
  progress_.work_total += file_.size() - reported;
  do {
    if (piece.size() > missing) ThrowCorrupt("the object has more bytes than it declares");
    missing -= piece.size();
    sink(piece);
    progress_.work_done += stream_.offset() - reported;
    reported = stream_.offset();
  } while (!(piece = stream_.Next()).empty());
  if (missing != 0) ThrowCorrupt("the object has fewer bytes than it declares");
  if (const uint64_t stray = file_.size() - stream_.offset()) {
    ThrowCorrupt(std::to_string(stray) + " stray bytes follow the object's data");
  }
}

std::string LoosePath(const std::string &directory, const std::string &id) {
  constexpr auto kSeparator = static_cast<char>(std::filesystem::path::preferred_separator);
  return directory + kSeparator + id.substr(0, 2) + kSeparator + id.substr(2);
}

void CheckLoose(Session &session, const LooseFiles &files, Findings &findings) {
  session.StartTask(Phase::kLoose, files.ids.size() * Progress::kWorkPerObject);
  const Ledger ledger(files.table, {files.directory, files.format, true, files.is_visible});
  Inspectors inspectors;
  ledger.NoteLinks(inspectors);
  std::atomic<size_t> next = 0;
  session.Run(files.ids.size(), [&](Worker &worker) {
    Intake intake(worker, files.format, inspectors);
    LooseCheck check(worker, files, ledger, intake, findings);
    intake.FinishAfter([&] {
      for (size_t i; (i = next++) < files.ids.size();) {
        session.ThrowIfCancelled();
        check.Check(files.ids[i]);
      }
    });
  });
}

}  // namespace git
