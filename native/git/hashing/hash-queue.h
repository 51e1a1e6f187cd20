// Hashes one thread's objects, many at once.
//
// A wide kernel needs a message for each of its lanes, but objects are made one by one. So they
// wait here until there are enough, and then each call of the kernel takes a piece of every one.
// More are made meanwhile: an offset delta needs its base's bytes, and only a ref delta needs its
// id.
#pragma once

#include "git/hashing/hasher.h"
#include "git/links/links.h"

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

  HashQueue(Worker &worker, ObjectFormat format);

  // The object must be in memory. Its first `unchanged_prefix` bytes are those of `base`.
  void Add(const std::shared_ptr<Base> &object, bool is_base, const Base *base,
           uint64_t unchanged_prefix, Done done);
  // Hashes an object at once, as a stream. This is for objects that are too large to queue.
  Digest HashStream(Source &source, Type type, uint32_t depth);

  bool empty() const { return jobs_.empty(); }
  // Hashes a piece of each object, and finishes those that end there.
  void HashPieces();

 private:
  struct Message {
    Hasher hasher;
    Bytes rest;
    bool finished = false;
  };

  struct Job {
    SharedBase object;
    Done done;
    Message with_header;
    std::optional<Message> contents = {};  // of a blob, if the settings ask for that
    size_t hashed = 0;                     // of `with_header`
    size_t checkpoint_step = 0;            // 0 if it leaves none
    std::shared_ptr<const Checkpoint> waits_for = {};
  };

  bool ChecksContents(Type type) const { return type == Type::kBlob && settings_.contents; }
  void ShareCheckpoints(Job &job, Base &object, bool is_base, const Base *base,
                        uint64_t unchanged_prefix);
  bool IsFull() const;
  void TakePiece(Message &message, size_t most);
  Digest Conclude(Type type, uint64_t size, uint32_t depth, Hasher &with_header, Hasher *contents);
  void CountBytes(uint64_t bytes);

  Worker &worker_;
  const Settings &settings_;
  const Hasher initial_;
  const size_t width_;
  std::vector<Job> jobs_;
  size_t waiting_ = 0;  // jobs whose checkpoint is not reached yet
  uint64_t bytes_held_ = 0;
  std::vector<sha1scope_piece> pieces_;
  const std::unique_ptr<sha1scope_scratch> scratch_;
};

}  // namespace git
