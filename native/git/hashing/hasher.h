// Hashing one message with a session's kernel, or with SHA-256.
#pragma once

#include <variant>
#include <vector>

#include "git/hashing/sha256.h"
#include "git/objects/object.h"
#include "git/session.h"

namespace git {

struct Digest {
  Id id;
  Type type = Type::kBlob;       // of an object
  bool attack = false;           // in what git hashes
  bool contents_attack = false;  // in a blob's bytes without their header

  // The message for a finding, or null if there is no attack.
  const char *DescribeAttack() const;
};

// An incremental hash. A copy of a Hasher continues from the same state.
class Hasher {
 public:
  Hasher(const Settings &settings, ObjectFormat format);
  void Update(Bytes bytes);
  // Like Update(), but SHA-1 input is appended to `pieces`, for a later sha1scope_update_many.
  void Schedule(Bytes bytes, bool is_last, std::vector<sha1scope_piece> &pieces);
  Digest Finish();
  void AddCountsTo(Counts &counts) const;

 private:
  struct Sha1 {
    sha1scope_ctx context;
    uint8_t digest[SHA1SCOPE_DIGEST_BYTES];
    bool has_digest;
  };

  std::variant<Sha1, Sha256> state_;
};

// The checksum at the end of a pack or an index, and whether it matches the bytes before it.
struct Trailer {
  Id stored;
  bool matches = false;

  // Adds a finding unless it matches. `what` is "pack" or "index".
  void Report(Findings &findings, const File &file, ObjectFormat format,
              const std::string &what) const;
};

// Computes a file's checksum. One hash cannot be split among threads, so it can pause and resume.
class TrailerCheck {
 public:
  // The file must have room for a trailer.
  TrailerCheck(const Settings &settings, const File &file, uint64_t start, ObjectFormat format);

  // Hashes until it reaches the trailer, or until `should_pause` returns true.
  void Advance(Worker &worker, const std::function<bool()> &should_pause);
  // Hashes the rest and compares. Call it only once. An attack in the file is added to `findings`.
  Trailer Finish(Worker &worker, Findings &findings);

 private:
  const File &file_;
  Window window_;
  const ObjectFormat format_;
  const uint64_t end_;
  uint64_t offset_;
  Hasher hasher_;
};

}  // namespace git
