#include "git/hashing/hasher.h"

namespace git {

const char *Digest::DescribeAttack() const {
  if (attack) return "the object is one half of a SHA-1 collision attack";
  if (contents_attack) {
    return "the blob's contents are one half of a SHA-1 collision attack; its git id is not "
           "affected";
  }
  return nullptr;
}

Hasher::Hasher(const Settings &settings, ObjectFormat format) {
  if (format == ObjectFormat::kSha1) {
    sha1scope_init(&std::get<Sha1>(state_).context, settings.kernel,
                   settings.detect ? 0 : SHA1SCOPE_PLAIN);
  } else {
    state_.emplace<Sha256>();
  }
}

void Hasher::Update(Bytes bytes) {
  if (Sha1 *sha1 = std::get_if<Sha1>(&state_)) {
    sha1scope_update(&sha1->context, bytes.data(), bytes.size());
  } else {
    std::get<Sha256>(state_).Update(bytes);
  }
}

void Hasher::Schedule(Bytes bytes, bool is_last, std::vector<sha1scope_piece> &pieces) {
  Sha1 *sha1 = std::get_if<Sha1>(&state_);
  if (!sha1) return Update(bytes);
  pieces.push_back({&sha1->context, bytes.data(), bytes.size(), is_last ? sha1->digest : nullptr});
  sha1->has_digest = is_last;
}

Digest Hasher::Finish() {
  if (Sha1 *sha1 = std::get_if<Sha1>(&state_)) {
    if (!sha1->has_digest) sha1scope_final(&sha1->context, sha1->digest);
    return {.id = Id::From(sha1->digest), .attack = sha1->context.attacks > 0};
  }
  Digest digest;
  std::get<Sha256>(state_).Finish(digest.id.bytes.data());
  return digest;
}

void Hasher::AddCountsTo(Counts &counts) const {
  const Sha1 *sha1 = std::get_if<Sha1>(&state_);
  if (!sha1) return;
  counts.blocks += sha1->context.blocks;
  counts.tail_entries += sha1->context.tail_entries;
  counts.recompressions += sha1->context.recompressions;
  counts.attacks += sha1->context.attacks;
}

TrailerCheck::TrailerCheck(const Settings &settings, const File &file, uint64_t start,
                           ObjectFormat format)
    : file_(file),
      window_(file, kPieceBytes),
      format_(format),
      end_(file.size() - IdBytes(format)),
      offset_(start),
      hasher_(settings, format) {}

void TrailerCheck::Advance(Worker &worker, const std::function<bool()> &should_pause) {
  while (offset_ < end_ && !should_pause()) {
    worker.session.ThrowIfCancelled();
    const Bytes piece = window_.At(offset_, 1, end_);
    worker.Lap(kReading);
    hasher_.Update(piece);
    worker.Lap(kHashing);
    offset_ += piece.size();
    worker.session.progress.work_done += piece.size() / Progress::kChecksumSpeedup;
  }
}

Trailer TrailerCheck::Finish(Worker &worker, Findings &findings) {
  Advance(worker, [] { return false; });
  const Digest digest = hasher_.Finish();
  if (digest.attack) {
    findings.Add(
        {Kind::kCollision, "the file is one half of a SHA-1 collision attack", file_.path()});
  }
  const Id stored = Id::From(window_.At(end_, IdBytes(format_)));
  return {stored, stored == digest.id};
}

void Trailer::Report(Findings &findings, const File &file, ObjectFormat format,
                     const std::string &what) const {
  if (!matches) {
    findings.Add({Kind::kCorrupt, "the " + what + " does not match the checksum at its end",
                  file.path(), file.size() - IdBytes(format)});
  }
}

}  // namespace git
