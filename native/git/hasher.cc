#include "git/hasher.h"

#include <bit>
#include <cstring>
#include <utility>

namespace git {
namespace {

static_assert(ObjectHeader::kMaxBytes <= Content::kHeadroom);

// Closer checkpoints share more, but cut the message into pieces that hash more slowly.
size_t CheckpointStep(size_t message_bytes) {
  return std::max<size_t>(2 * kKiB, std::bit_floor(message_bytes / 8));
}

}  // namespace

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
    sha1scope_init(&std::get<sha1scope_ctx>(state_), settings.kernel,
                   settings.detect ? 0 : SHA1SCOPE_PLAIN);
  } else {
    // A CPU that has instructions for SHA-1 has them for SHA-256.
    state_.emplace<Sha256>(std::strcmp(settings.kernel->compress, "portable") != 0);
  }
}

void Hasher::Update(Bytes bytes) {
  if (auto *sha1 = std::get_if<sha1scope_ctx>(&state_)) {
    sha1scope_update(sha1, bytes.data(), bytes.size());
  } else {
    std::get<Sha256>(state_).Update(bytes);
  }
}

void Hasher::UpdateBoth(Hasher &first, Bytes first_bytes, Hasher &second, Bytes second_bytes) {
  sha1scope_ctx *const contexts[] = {std::get_if<sha1scope_ctx>(&first.state_),
                                     std::get_if<sha1scope_ctx>(&second.state_)};
  if (contexts[0] && contexts[1]) {
    const uint8_t *const data[] = {first_bytes.data(), second_bytes.data()};
    sha1scope_update_both(contexts, data, first_bytes.size());
  } else {
    first.Update(first_bytes);
    second.Update(second_bytes);
  }
}

Digest Hasher::Finish(const Settings &settings, Counts &counts) {
  Digest digest;
  auto *sha1 = std::get_if<sha1scope_ctx>(&state_);
  if (!sha1) {
    std::get<Sha256>(state_).Finish(digest.id.bytes.data());
    return digest;
  }
  digest.attack = sha1scope_final(sha1, digest.id.bytes.data());
  if (!settings.planted_attack.empty()) {
    digest.attack |= digest.id.Hex(ObjectFormat::kSha1) == settings.planted_attack;
  }
  counts.blocks += sha1->blocks;
  counts.tail_entries += sha1->tail_entries;
  counts.recompressions += sha1->recompressions;
  counts.attacks += sha1->attacks;
  return digest;
}

Trailer Trailer::Check(Worker &worker, const File &file, uint64_t start, ObjectFormat format) {
  Session &session = worker.session;
  const uint64_t end = file.size() - IdBytes(format);
  Window window(file, 0);
  Hasher hasher(session.settings, format);
  for (uint64_t offset = start; offset < end;) {
    session.ThrowIfCancelled();
    const Bytes piece = window.At(offset, kPieceBytes, end);
    worker.Lap(kReading);
    hasher.Update(piece);
    worker.Lap(kHashing);
    offset += piece.size();
    session.progress.work_done += piece.size() / Progress::kChecksumSpeedup;
  }
  Counts not_of_an_object;
  const Digest digest = hasher.Finish(session.settings, not_of_an_object);
  const Id stored = Id::From(window.At(end, IdBytes(format)));
  return {stored, stored == digest.id, digest.attack};
}

void Trailer::Report(Findings &findings, const File &file, ObjectFormat format,
                     const std::string &what) const {
  if (attack) {
    findings.Add({Kind::kCollision, "the " + what + " file is one half of a SHA-1 collision attack",
                  file.path()});
  }
  if (!matches) {
    findings.Add({Kind::kCorrupt, "the " + what + " does not match the checksum at its end",
                  file.path(), file.size() - IdBytes(format)});
  }
}

ObjectHasher::ObjectHasher(Worker &worker, ObjectFormat format, Type type, uint64_t size,
                           uint32_t depth)
    : worker_(worker),
      type_(type),
      size_(size),
      depth_(depth),
      header_(type, size),
      hasher_(worker.session.settings, format) {
  if (type == Type::kBlob && worker.session.settings.contents) {
    contents_hasher_.emplace(worker.session.settings, ObjectFormat::kSha1);
  }
}

void ObjectHasher::CountBytes(uint64_t bytes) {
  worker_.counts.bytes_hashed += bytes;
  worker_.session.progress.bytes_hashed.fetch_add(bytes, std::memory_order_relaxed);
}

void ObjectHasher::Update(Bytes piece) {
  if (!std::exchange(header_hashed_, true)) {
    hasher_.Update(header_.bytes());
    CountBytes(header_.bytes().size());
  }
  hasher_.Update(piece);
  if (contents_hasher_) contents_hasher_->Update(piece);
  CountBytes(piece.size());
  worker_.Lap(kHashing);
}

Digest ObjectHasher::Finish() {
  if (!header_hashed_) Update({});
  while (!rest_.empty()) {
    const Bytes piece = NextPiece();
    hasher_.Update(piece);
    Advance(piece.size());
  }
  Session &session = worker_.session;
  Counts &counts = worker_.counts;
  Digest digest = hasher_.Finish(session.settings, counts);
  if (contents_hasher_) {
    digest.contents_attack = contents_hasher_->Finish(session.settings, counts).attack;
  }
  counts.objects++;
  counts.by_type[TypeIndex(type_)]++;
  counts.by_size[std::bit_width(size_)]++;
  counts.by_depth[std::bit_width(depth_)]++;
  counts.deepest_chain = std::max<uint64_t>(counts.deepest_chain, depth_);
  session.progress.objects.fetch_add(1, std::memory_order_relaxed);
  session.progress.work_done.fetch_add(Progress::kWorkPerObject, std::memory_order_relaxed);
  worker_.Lap(kHashing);
  return digest;
}

void ObjectHasher::Begin(Object &object, bool is_base, const Object *base,
                         uint64_t unchanged_prefix) {
  const Content &content = object.content;
  if (!content.data() || size_ > worker_.session.settings.WholeBytes()) {
    std::vector<uint8_t> buffer(std::min<uint64_t>(size_, kPieceBytes));
    for (uint64_t offset = 0; offset < size_; offset += buffer.size()) {
      worker_.session.ThrowIfCancelled();
      buffer.resize(std::min<uint64_t>(buffer.size(), size_ - offset));
      content.Read(offset, buffer);
      Update(buffer);
    }
    return;
  }

  const Bytes header = header_.bytes();
  uint8_t *const start = content.data() - header.size();
  std::memcpy(start, header.data(), header.size());
  header_hashed_ = true;
  rest_ = Bytes(start, header.size() + size_);
  CountBytes(rest_.size());

  const size_t step = CheckpointStep(rest_.size());
  if (is_base && type_ == Type::kTree && rest_.size() >= step) {
    checkpoints_ = &object.checkpoints;
    checkpoints_->reserve(rest_.size() / step);
    to_checkpoint_ = step;
  }
  if (base && base->content.size() == size_) {
    const size_t shared =
        std::min<uint64_t>((header.size() + unchanged_prefix) / step, base->checkpoints.size());
    if (shared > 0) hasher_ = base->checkpoints[shared - 1];
    if (checkpoints_) {
      checkpoints_->assign(base->checkpoints.begin(), base->checkpoints.begin() + shared);
    }
    rest_ = rest_.subspan(shared * step);
    worker_.counts.bytes_shared += shared * step;
  }
  if (contents_hasher_) {
    contents_hasher_->Update({content.data(), static_cast<size_t>(size_)});
    worker_.Lap(kHashing);
  }
}

Bytes ObjectHasher::NextPiece() const {
  return rest_.first(std::min(rest_.size(), to_checkpoint_));
}

void ObjectHasher::Advance(size_t bytes) {
  rest_ = rest_.subspan(bytes);
  if (!checkpoints_ || (to_checkpoint_ -= bytes) > 0) return;
  checkpoints_->push_back(hasher_);
  to_checkpoint_ = CheckpointStep(header_.bytes().size() + size_);
}

void ObjectHasher::RunBoth(ObjectHasher &first, ObjectHasher &second) {
  while (!first.nearly_done() && !second.nearly_done()) {
    const size_t shorter = std::min(first.NextPiece().size(), second.NextPiece().size());
    const size_t length = shorter - shorter % SHA1SCOPE_BLOCK_BYTES;
    Hasher::UpdateBoth(first.hasher_, first.rest_.first(length), second.hasher_,
                       second.rest_.first(length));
    first.Advance(length);
    second.Advance(length);
  }
}

}  // namespace git
