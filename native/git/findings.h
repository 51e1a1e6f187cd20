// What can go wrong, as it is thrown and as it is reported.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace git {

// The kinds of finding, gravest first.
enum class Kind { kCollision, kCorrupt, kUnchecked, kVanished };

struct Finding {
  Kind kind;
  std::string message;
  std::string file;
  std::optional<uint64_t> offset = {};
  std::string id = {};          // in hex, or empty where it is not known
  const char *limit = nullptr;  // the option, as JavaScript names it, that was too low
};

// Ends the work on one object. The rest of its file is still read.
struct Fault : Finding {
  Fault(Kind kind, std::string message, const char *limit = nullptr)
      : Finding{kind, std::move(message), {}, {}, {}, limit} {}
};

// Ends the work on a whole file.
struct FileFault : Finding {
  FileFault(Kind kind, std::string message, std::string file, const char *limit = nullptr)
      : Finding{kind, std::move(message), std::move(file), {}, {}, limit} {}
};

// Ends all work.
struct Cancelled {};

[[noreturn]] inline void ThrowCorrupt(const std::string &why) { throw Fault{Kind::kCorrupt, why}; }

// A task's findings, which any thread may add to. A hostile file can have a fault every few bytes,
// so only the earliest of each kind are listed, and the rest counted. Duplicates are listed once.
class Findings {
 public:
  static constexpr size_t kMostOfAKind = 1000;

  bool pack_is_lost = false;  // git will not open the pack that these are about

  void Add(Finding finding) {
    // The key uses the offset if there is one, since a second attempt at a pack may change the id.
    Key key{finding.file, finding.offset, finding.message, finding.offset ? "" : finding.id};
    const std::lock_guard lock(mutex_);
    auto &[listed, unlisted] = Of(finding.kind);
    listed.insert_or_assign(std::move(key), std::move(finding));
    if (listed.size() <= kMostOfAKind) return;
    listed.erase(std::prev(listed.end()));
    unlisted++;
  }

  // The methods below take no lock, so call them only after the threads have ended.
  bool Has(Kind kind) { return !Of(kind).listed.empty(); }
  bool empty() { return Listed().empty(); }

  // The number of findings beyond those listed. Vanished files do not count, as they are retried.
  uint64_t unlisted() {
    using enum Kind;
    return Of(kCollision).unlisted + Of(kCorrupt).unlisted + Of(kUnchecked).unlisted;
  }

  // The listed findings, gravest first and then by place. A caller may change only their ids.
  std::vector<Finding *> Listed() {
    std::vector<Finding *> all;
    for (OfOneKind &kind : kinds_) {
      for (auto &[key, finding] : kind.listed) all.push_back(&finding);
    }
    return all;
  }

  // Removes the findings that proved wrong, unless some are unlisted, since those may be true.
  void Withdraw(Kind kind, auto is_wrong) {
    if (Of(kind).unlisted > 0) return;
    std::erase_if(Of(kind).listed, [&](const auto &item) { return is_wrong(item.second); });
  }

  void ClearAllButAttacks() { kinds_ = {OfOneKind{std::move(Of(Kind::kCollision).listed)}}; }

 private:
  using Key = std::tuple<std::string, std::optional<uint64_t>, std::string, std::string>;

  struct OfOneKind {
    std::map<Key, Finding> listed;
    uint64_t unlisted = 0;
  };

  OfOneKind &Of(Kind kind) { return kinds_[static_cast<size_t>(kind)]; }

  std::mutex mutex_;
  std::array<OfOneKind, 4> kinds_;
};

}  // namespace git
