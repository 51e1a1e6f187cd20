#include "git/hashing/hash-queue.h"

#include <bit>
#include <cstring>
#include <utility>

#include "hash/pacing.h"

namespace git {
namespace {

static_assert(ObjectHeader::kMaxBytes <= Content::kHeadroom);

// Bounds the queue when most of its jobs are blocked on the checkpoints of a few.
constexpr size_t kMostJobs = 256;

// Closer checkpoints share more, but cut the message into pieces that hash more slowly.
size_t CheckpointStep(size_t message_bytes) {
  constexpr size_t kLeastStep = 2 * kKiB, kLeastCheckpoints = 8;
  return std::max(kLeastStep, std::bit_floor(message_bytes / kLeastCheckpoints));
}

}  // namespace

HashQueue::HashQueue(Worker &worker, ObjectFormat format)
    : worker_(worker),
      settings_(worker.session.settings),
      initial_(settings_, format),
      width_(format == ObjectFormat::kSha1 ? settings_.kernel->width : 1),
      scratch_(new sha1scope_scratch) {}

void HashQueue::Add(const std::shared_ptr<Base> &object, bool is_base, const Base *base,
                    uint64_t unchanged_prefix, Done done) {
  const Type type = object->type;
  uint8_t *const data = object->content.data();
  const uint64_t size = object->content.size();
  const ObjectHeader header(type, size);
  uint8_t *const start = data - header.bytes().size();
  std::memcpy(start, header.bytes().data(), header.bytes().size());
  Job job{object, std::move(done), {initial_, {start, data + size}}};
  if (ChecksContents(type)) {
    job.contents = {Hasher(settings_, ObjectFormat::kSha1), {data, data + size}};
  }
  CountBytes(job.with_header.rest.size());
  if (type == Type::kTree) ShareCheckpoints(job, *object, is_base, base, unchanged_prefix);
  waiting_ += job.waits_for != nullptr;
  bytes_held_ += size;
  jobs_.push_back(std::move(job));
  while (IsFull()) HashPieces();
}

Digest HashQueue::HashStream(Source &source, Type type, uint32_t depth) {
  Hasher with_header = initial_, contents(settings_, ObjectFormat::kSha1);
  const ObjectHeader header(type, source.size());
  const uint64_t bytes_before = worker_.counts.bytes_hashed;
  with_header.Update(header.bytes());
  CountBytes(header.bytes().size());
  try {
    source.Stream([&](Bytes piece) {
      with_header.Update(piece);
      if (ChecksContents(type)) contents.Update(piece);
      CountBytes(piece.size());
      worker_.Lap(kHashing);
    });
  } catch (const Fault &) {
    worker_.counts.bytes_hashed = bytes_before;
    throw;
  }
  return Conclude(type, source.size(), depth, with_header,
                  ChecksContents(type) ? &contents : nullptr);
}

void HashQueue::ShareCheckpoints(Job &job, Base &object, bool is_base, const Base *base,
                                 uint64_t unchanged_prefix) {
  Bytes &message = job.with_header.rest;
  const size_t step = CheckpointStep(message.size());
  const size_t header_bytes = message.size() - object.content.size();
  size_t shared = 0;
  if (base && base->content.size() == object.content.size()) {
    shared = std::min<uint64_t>((header_bytes + unchanged_prefix) / step, base->checkpoints.size());
    // Skip checkpoints that another thread has yet to reach: hashing is quicker than waiting.
    const auto is_near = [this](const Checkpoint &at) { return at.owner == this || at.reached; };
    while (shared > 0 && !is_near(*base->checkpoints[shared - 1])) shared--;
  }
  if (is_base && message.size() > step) {
    const size_t count = (message.size() - 1) / step;
    object.checkpoints.reserve(count);
    if (shared > 0)
      object.checkpoints.assign(&base->checkpoints[0], &base->checkpoints[0] + shared);
    const std::shared_ptr<Checkpoint[]> own(count > shared ? new Checkpoint[count - shared]
                                                           : nullptr);
    for (size_t i = 0; i < count - shared; i++) {
      own[i].owner = this;
      object.checkpoints.emplace_back(own, &own[i]);
    }
    job.checkpoint_step = step;
  }
  if (shared == 0) return;
  job.hashed = shared * step;
  message = message.subspan(job.hashed);
  worker_.counts.bytes_shared += job.hashed;
  const std::shared_ptr<Checkpoint> &start = base->checkpoints[shared - 1];
  if (start->reached) {
    job.with_header.hasher = *start->state;
  } else {
    job.waits_for = start;
  }
}

bool HashQueue::IsFull() const {
  if (width_ == 1) return !jobs_.empty();
  return jobs_.size() - waiting_ >= sha1scope_pieces_per_call(width_) ||
         jobs_.size() >= kMostJobs || bytes_held_ > settings_.QueueBytes();
}

void HashQueue::TakePiece(Message &message, size_t most) {
  if (message.finished) return;
  const Bytes piece = message.rest.first(std::min(message.rest.size(), most));
  message.rest = message.rest.subspan(piece.size());
  message.finished = message.rest.empty();
  message.hasher.Schedule(piece, message.finished, pieces_);
}

void HashQueue::HashPieces() {
  worker_.Lap(kOther);
  const size_t piece_bytes = sha1scope_piece_bytes(jobs_.size());
  pieces_.clear();
  for (Job &job : jobs_) {
    if (job.waits_for) continue;
    const size_t step = job.checkpoint_step, before = job.with_header.rest.size();
    TakePiece(job.with_header,
              step ? std::min(piece_bytes, step - job.hashed % step) : piece_bytes);
    job.hashed += before - job.with_header.rest.size();
    if (job.contents) TakePiece(*job.contents, piece_bytes);
  }
  sha1scope_update_many(pieces_.data(), pieces_.size(), scratch_.get());

  for (Job &job : jobs_) {
    const size_t step = job.checkpoint_step;
    if (job.waits_for || job.with_header.finished || !step || job.hashed % step != 0) continue;
    Checkpoint &checkpoint = *job.object->checkpoints[job.hashed / step - 1];
    checkpoint.state = job.with_header.hasher;
    checkpoint.reached.store(true, std::memory_order_release);
  }
  for (size_t i = jobs_.size(); i-- > 0;) {
    Job &job = jobs_[i];
    if (job.waits_for && job.waits_for->reached) {
      job.with_header.hasher = *job.waits_for->state;
      job.waits_for.reset();
      waiting_--;
    }
    // A blob's bare contents are shorter than the message with its header, so they end no later.
    if (!job.with_header.finished) continue;
    const SharedBase object = std::move(job.object);
    const Done done = std::move(job.done);
    const Digest digest =
        Conclude(object->type, object->content.size(), object->depth, job.with_header.hasher,
                 job.contents ? &job.contents->hasher : nullptr);
    bytes_held_ -= object->content.size();
    if (&job != &jobs_.back()) job = std::move(jobs_.back());
    jobs_.pop_back();
    done(digest, object);
  }
  worker_.Lap(kHashing);
}

Digest HashQueue::Conclude(Type type, uint64_t size, uint32_t depth, Hasher &with_header,
                           Hasher *contents) {
  Counts &counts = worker_.counts;
  Digest digest = with_header.Finish();
  digest.type = type;
  with_header.AddCountsTo(counts);
  if (contents) {
    digest.contents_attack = contents->Finish().attack;
    contents->AddCountsTo(counts);
  }
  counts.objects++;
  counts.by_type[TypeIndex(type)]++;
  counts.by_size[std::bit_width(size)]++;
  counts.by_depth[std::bit_width(depth)]++;
  counts.deepest_chain = std::max<uint64_t>(counts.deepest_chain, depth);
  Progress &progress = worker_.session.progress;
  progress.objects.fetch_add(1, std::memory_order_relaxed);
  progress.work_done.fetch_add(Progress::kWorkPerObject, std::memory_order_relaxed);
  return digest;
}

void HashQueue::CountBytes(uint64_t bytes) {
  worker_.counts.bytes_hashed += bytes;
  worker_.session.progress.bytes_hashed.fetch_add(bytes, std::memory_order_relaxed);
}

}  // namespace git
