// Hashes one thread's objects, many at once.
//
// A wide kernel needs a message for each of its lanes, but objects are made one by one. So they
// wait here until there are enough, and then each call of the kernel takes a piece of every one.
// More are made meanwhile, since an offset delta needs only its base's bytes, and not its id.
#pragma once

#include <bit>

#include "git/hashing/hasher.h"
#include "git/links/links.h"
#include "hash/pacing.h"

namespace git {

class HashQueue;

// The state of an object's hash part of the way through it.
//
// A tree that differs from its base in one id has the same size, and so the same header. Up to that
// id the two are one message, which is hashed, and checked for an attack, only once.
struct Checkpoint {
  const HashQueue *owner = nullptr;  // the queue that will reach it
  std::optional<Hasher> state;
  std::atomic<bool> reached = false;
};

// An object in the queue, with the hash checkpoints and the tree outline that its deltas reuse.
struct Base : Object {
  std::vector<std::shared_ptr<Checkpoint>> checkpoints = {};  // at even steps through a tree
  Parse parse = {};
};

using SharedBase = std::shared_ptr<const Base>;

class HashQueue {
 public:
  // Called with each digest and its object (null if streamed). It must not add to the queue.
  using Done = std::function<void(const Digest &, const SharedBase &)>;

  HashQueue(Worker &worker, ObjectFormat format)
      : worker_(worker),
        initial_(settings_, format),
        width_(format == ObjectFormat::kSha1 ? settings_.kernel->width : 1) {}

  // Queues an object that is in memory. Its first `unchanged_prefix` bytes are those of `base`.
  void Add(const std::shared_ptr<Base> &object, bool is_base, const Base *base,
           uint64_t unchanged_prefix, Done done) {
    static_assert(ObjectHeader::kMaxBytes <= Content::kHeadroom);
    const std::span<uint8_t> bytes(object->content.data(), object->content.size());
    const ObjectHeader header(object->type, bytes.size());
    uint8_t *const start = std::ranges::copy_backward(header.bytes(), bytes.data()).out;
    Job job{object, std::move(done), {initial_, {start, bytes.data() + bytes.size()}}};
    if (ChecksContents(object->type)) job.contents = {{settings_, ObjectFormat::kSha1}, bytes};
    CountBytes(job.with_header.bytes.size());
    if (object->type == Type::kTree)
      ShareCheckpoints(job, *object, is_base, base, unchanged_prefix);
    waiting_ += job.waits_for != nullptr;
    bytes_held_ += bytes.size();
    jobs_.push_back(std::move(job));
    while (IsFull()) HashPieces();
  }

  // Hashes an object at once, as a stream. This is for objects that are too large to queue.
  Digest HashStream(Source &source, Type type, uint32_t depth) {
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

  bool empty() const { return jobs_.empty(); }

  // Hashes a piece of each object, and finishes those that end there.
  void HashPieces() {
    worker_.Lap(kOther);
    const size_t piece_bytes = sha1scope_piece_bytes(jobs_.size());
    pieces_.clear();
    for (Job &job : jobs_) {
      if (job.waits_for) continue;
      const size_t step = job.checkpoint_step;
      const size_t to_checkpoint = step ? step - job.with_header.hashed % step : SIZE_MAX;
      TakePiece(job.with_header, std::min(piece_bytes, to_checkpoint));
      if (job.contents) TakePiece(*job.contents, piece_bytes);
    }
    sha1scope_update_many(pieces_.data(), pieces_.size(), scratch_.get());

    for (Job &job : jobs_) {
      const size_t step = job.checkpoint_step, hashed = job.with_header.hashed;
      if (job.waits_for || job.with_header.finished || !step || hashed % step != 0) continue;
      Checkpoint &checkpoint = *job.object->checkpoints[hashed / step - 1];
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

 private:
  // Bounds the queue when most of its jobs are blocked on the checkpoints of a few.
  static constexpr size_t kMostJobs = 256;

  struct Message {
    Hasher hasher;
    Bytes bytes;
    size_t hashed = 0;
    bool finished = false;
  };

  struct Job {
    SharedBase object;
    Done done;
    Message with_header;
    std::optional<Message> contents = {};  // of a blob, if the settings ask for that
    size_t checkpoint_step = 0;            // 0 if it leaves no checkpoints
    std::shared_ptr<const Checkpoint> waits_for = {};
  };

  bool ChecksContents(Type type) const { return type == Type::kBlob && settings_.contents; }

  // Closer checkpoints share more, but cut the message into pieces that hash more slowly.
  static size_t CheckpointStep(size_t message_bytes) {
    constexpr size_t kLeastStep = 2 * kKiB, kLeastCheckpoints = 8;
    return std::max(kLeastStep, std::bit_floor(message_bytes / kLeastCheckpoints));
  }

  void ShareCheckpoints(Job &job, Base &object, bool is_base, const Base *base,
                        uint64_t unchanged_prefix) {
    const Bytes message = job.with_header.bytes;
    const size_t step = CheckpointStep(message.size());
    const size_t header_bytes = message.size() - object.content.size();
    size_t shared = 0;
    if (base && base->content.size() == object.content.size()) {
      shared =
          std::min<uint64_t>((header_bytes + unchanged_prefix) / step, base->checkpoints.size());
      // Skip checkpoints that another thread has yet to reach: hashing is quicker than waiting.
      const auto is_near = [this](const Checkpoint &at) { return at.owner == this || at.reached; };
      while (shared > 0 && !is_near(*base->checkpoints[shared - 1])) shared--;
    }
    if (is_base && message.size() > step) {
      const size_t count = (message.size() - 1) / step;
      object.checkpoints.reserve(count);
      for (size_t i = 0; i < shared; i++) object.checkpoints.push_back(base->checkpoints[i]);
      const std::shared_ptr<Checkpoint[]> own(new Checkpoint[count - shared]);
      for (size_t i = 0; i < count - shared; i++) {
        own[i].owner = this;
        object.checkpoints.emplace_back(own, &own[i]);
      }
      job.checkpoint_step = step;
    }
    if (shared == 0) return;
    job.with_header.hashed = shared * step;
    worker_.counts.bytes_shared += shared * step;
    const std::shared_ptr<Checkpoint> &start = base->checkpoints[shared - 1];
    if (start->reached) {
      job.with_header.hasher = *start->state;
    } else {
      job.waits_for = start;
    }
  }

  bool IsFull() const {
    if (width_ == 1) return !jobs_.empty();
    return jobs_.size() - waiting_ >= sha1scope_pieces_per_call(width_) ||
           jobs_.size() >= kMostJobs || bytes_held_ > settings_.QueueBytes();
  }

  void TakePiece(Message &message, size_t most) {
    if (message.finished) return;
    const size_t rest = message.bytes.size() - message.hashed;
    const Bytes piece = message.bytes.subspan(message.hashed, std::min(rest, most));
    message.hashed += piece.size();
    message.finished = rest <= most;
    message.hasher.Schedule(piece, message.finished, pieces_);
  }

  Digest Conclude(Type type, uint64_t size, uint32_t depth, Hasher &with_header, Hasher *contents) {
    Counts &counts = worker_.counts;
    Digest digest = with_header.Finish(&counts);
    digest.type = type;
    digest.contents_attack = contents && contents->Finish(&counts).attack;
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

  void CountBytes(uint64_t bytes) {
    worker_.counts.bytes_hashed += bytes;
    worker_.session.progress.bytes_hashed.fetch_add(bytes, std::memory_order_relaxed);
  }

  Worker &worker_;
  const Settings &settings_ = worker_.session.settings;
  const Hasher initial_;
  const size_t width_;
  std::vector<Job> jobs_;
  size_t waiting_ = 0;  // jobs whose checkpoint is not reached yet
  uint64_t bytes_held_ = 0;
  std::vector<sha1scope_piece> pieces_;
  const std::unique_ptr<sha1scope_scratch> scratch_{new sha1scope_scratch};
};

}  // namespace git
