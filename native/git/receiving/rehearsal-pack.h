// The small pack on which the real git judges what the triage has set aside.
//
// It holds each doubtful object, and a made-up tree for each entry with an unusual name. A made-up
// tree has a random id, so that no skip list can excuse it. When git says anything about one, the
// real trees with that entry take its place. So in the end every word of git's is about the real
// pack, and can be passed on.
#pragma once

#include <map>

#include "git/packs/pack.h"
#include "git/receiving/spelling.h"

namespace git {

// Every way to fail is a Fault or a FileFault.
class RehearsalPack {
 public:
  // `pack` is resolved. Its entries from `received_end` on are the bases of a thin pack, which git
  // would not judge. Of a blob larger than `big_file_threshold`, git would not see the bytes.
  RehearsalPack(const Pack &pack, Doubts &doubts, uint64_t received_end,
                uint64_t big_file_threshold);

  void Write(const std::string &path) const;
  // Takes the ids that git's messages mentioned, and swaps made-up trees for real ones. Returns
  // whether the pack has changed, so that git must judge it again.
  bool Revise(const std::set<Id> &mentioned);

 private:
  struct MadeUp {
    std::string entry, text;
    Id id;
    bool is_attested = false;  // a real tree with the entry is in the rehearsal too
  };

  void AddIfReceived(Type type, std::string text);
  bool NamesBigBlob(std::string_view tree) const;

  const Pack &pack_;
  const uint64_t received_end_;
  std::set<Id> big_blobs_;
  std::map<uint64_t, std::pair<Type, std::string>> real_;  // by offset, which is git's order too
  uint64_t real_bytes_ = 0;
  std::vector<MadeUp> made_up_;
};

}  // namespace git
