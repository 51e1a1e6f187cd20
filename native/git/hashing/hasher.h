// Hashing one message with a session's kernel, or with SHA-256.
#pragma once

#include <variant>

#include "git/hashing/sha256.h"
#include "git/objects/object.h"
#include "git/session.h"

namespace git {

struct Digest {
  Id id = {};
  Type type = Type::kBlob;       // of an object
  bool attack = false;           // in what git hashes
  bool contents_attack = false;  // in a blob's bytes without their header

  // The message for a finding, or null if there is no attack.
  const char *DescribeAttack() const {
    if (attack) return "the object is one half of a SHA-1 collision attack";
    if (!contents_attack) return nullptr;
    return "the blob's contents are one half of a SHA-1 collision attack; its git id is not "
           "affected";
  }
};

// An incremental hash. A copy of a Hasher continues from the same state.
class Hasher {
 public:
  Hasher(const Settings &settings, ObjectFormat format) {
    sha1scope_init(sha1(), settings.kernel, settings.detect ? 0 : SHA1SCOPE_PLAIN);
    if (format == ObjectFormat::kSha256) state_ = Sha256();
  }

  void Update(Bytes bytes) {
    if (!sha1()) return std::get<Sha256>(state_).Update(bytes);
    sha1scope_update(sha1(), bytes.data(), bytes.size());
  }

  // Like Update(), but SHA-1 input is appended to `pieces`, for a later sha1scope_update_many.
  void Schedule(Bytes bytes, bool is_last, std::vector<sha1scope_piece> &pieces) {
    if (!sha1()) return Update(bytes);
    uint8_t *const digest = is_last ? digest_.emplace().data() : nullptr;
    pieces.push_back({sha1(), bytes.data(), bytes.size(), digest});
  }

  // Also adds what the detector did to `counts`, if that is given.
  Digest Finish(Counts *counts = nullptr) {
    sha1scope_ctx *const context = sha1();
    if (!context) return {{std::get<Sha256>(state_).Finish()}};
    if (!digest_) sha1scope_final(context, digest_.emplace().data());
    if (counts) {
      counts->blocks += context->blocks;
      counts->tail_entries += context->tail_entries;
      counts->recompressions += context->recompressions;
      counts->attacks += context->attacks;
    }
    return {.id = Id::From(*digest_), .attack = context->attacks > 0};
  }

 private:
  sha1scope_ctx *sha1() { return std::get_if<sha1scope_ctx>(&state_); }

  std::variant<sha1scope_ctx, Sha256> state_;
  std::optional<std::array<uint8_t, SHA1SCOPE_DIGEST_BYTES>> digest_;  // once SHA-1 has ended
};

}  // namespace git
