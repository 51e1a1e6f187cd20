// The checksum at the end of a pack or an index, which covers the bytes before it.
#pragma once

#include "git/hashing/hasher.h"

namespace git {

// Checks a file's checksum. One hash cannot be split among threads, so it can pause and resume.
class Trailer {
 public:
  Trailer(const Settings &settings, const File &file, uint64_t start, ObjectFormat format)
      : file_(file), format_(format), offset_(start), hasher_(settings, format) {}

  Id stored, computed;  // once it is finished
  bool matches = false;

  // Hashes until it reaches `end`, or until `should_pause` returns true.
  void Advance(Worker &worker, uint64_t end, const std::function<bool()> &should_pause) {
    Window window(file_, 0);
    while (!is_finished_ && offset_ < end && !should_pause()) {
      worker.session.ThrowIfCancelled();
      const Bytes piece = window.At(offset_, kPieceBytes, end);
      worker.Lap(kReading);
      hasher_.Update(piece);
      worker.Lap(kHashing);
      offset_ += piece.size();
      worker.session.progress.work_done += piece.size() / Progress::kChecksumSpeedup;
    }
  }

  // Hashes the rest, up to the trailer at `end`, and says whether that matches. An attack in the
  // file is added to `findings`. Only the first call does any work.
  bool Finish(Worker &worker, uint64_t end, Findings &findings) {
    Advance(worker, end, [] { return false; });
    if (std::exchange(is_finished_, true)) return matches;
    const Digest digest = hasher_.Finish();
    if (digest.attack) {
      findings.Add(
          {Kind::kCollision, "the file is one half of a SHA-1 collision attack", file_.path()});
    }
    computed = digest.id;
    stored = Id::From(Window(file_, 0).Exactly(end, IdBytes(format_)));
    return matches = stored == computed;
  }

  // Adds a finding unless it matches. `what` is "pack" or "index".
  void Report(Findings &findings, const std::string &what) const {
    if (matches) return;
    findings.Add({Kind::kCorrupt, "the " + what + " does not match the checksum at its end",
                  file_.path(), offset_});
  }

 private:
  const File &file_;
  const ObjectFormat format_;
  uint64_t offset_;
  Hasher hasher_;
  bool is_finished_ = false;
};

// Writes to a new file what `produce` gives to its sink, and then the checksum of that.
void WriteWithTrailer(const Session &session, const File &file, ObjectFormat format, auto produce) {
  Hasher hasher(session.settings, format);
  uint64_t size = 0;
  produce([&](Bytes piece) {
    session.ThrowIfCancelled();
    file.Write(std::exchange(size, size + piece.size()), piece);
    hasher.Update(piece);
  });
  file.Write(size, hasher.Finish().id.Raw(format));
}

}  // namespace git
