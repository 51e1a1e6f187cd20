// Hashing objects and files with a session's kernel, or with SHA-256.
#pragma once

#include <variant>
#include <vector>

#include "git/object.h"
#include "git/session.h"
#include "git/sha256.h"

namespace git {

struct Digest {
  Id id;
  bool attack = false;           // in what git hashes
  bool contents_attack = false;  // in a blob's bytes without their header

  // For a finding, or null if there is no attack.
  const char *DescribeAttack() const;
};

// A copy carries on from the same state.
class Hasher {
 public:
  Hasher(const Settings &settings, ObjectFormat format);
  void Update(Bytes bytes);
  // Takes pieces of one length.
  static void UpdateBoth(Hasher &first, Bytes first_bytes, Hasher &second, Bytes second_bytes);
  // Adds what the detector counted to `counts`.
  Digest Finish(const Settings &settings, Counts &counts);

 private:
  std::variant<sha1scope_ctx, Sha256> state_;
};

// Whether a file ends with the hash of what lies between `start` and that ending.
struct Trailer {
  Id stored;
  bool matches = false;
  bool attack = false;

  // The file must have room for one.
  static Trailer Check(Worker &worker, const File &file, uint64_t start, ObjectFormat format);

  // Adds a finding for whatever is wrong. `what` is "pack" or "index".
  void Report(Findings &findings, const File &file, ObjectFormat format,
              const std::string &what) const;
};

// An object's bytes, and what its deltas need to know of it.
struct Object {
  Content content;
  Type type;
  uint32_t depth = 0;  // the number of deltas between it and a whole object
  // The hasher's state at even steps through the object; see ObjectHasher::Begin().
  std::vector<Hasher> checkpoints = {};
};

// Hashes one object and counts it.
class ObjectHasher {
 public:
  ObjectHasher(Worker &worker, ObjectFormat format, Type type, uint64_t size, uint32_t depth);

  // Either pass the bytes in pieces,
  void Update(Bytes piece);

  // or pass an object, which must stay where it is until the end. A tree that differs from its base
  // in one id has the same size and so the same header: up to `unchanged_prefix` the two are one
  // message, which is hashed, and checked for an attack, only once. `is_base` says whether to leave
  // checkpoints for that.
  void Begin(Object &object, bool is_base, const Object *base = nullptr,
             uint64_t unchanged_prefix = 0);

  // Two objects that are begun hash faster together. This goes on until one is nearly done.
  static void RunBoth(ObjectHasher &first, ObjectHasher &second);
  bool nearly_done() const { return rest_.size() < 4 * SHA1SCOPE_BLOCK_BYTES; }

  Digest Finish();

 private:
  void CountBytes(uint64_t bytes);
  // What can be hashed before the next checkpoint is due, and the note that some of it was.
  Bytes NextPiece() const;
  void Advance(size_t bytes);

  Worker &worker_;
  const Type type_;
  const uint64_t size_;
  const uint32_t depth_;
  const ObjectHeader header_;
  bool header_hashed_ = false;
  Hasher hasher_;
  std::optional<Hasher> contents_hasher_;

  Bytes rest_;                                  // of an object that is begun
  std::vector<Hasher> *checkpoints_ = nullptr;  // if they are wanted
  size_t to_checkpoint_ = SIZE_MAX;
};

}  // namespace git
