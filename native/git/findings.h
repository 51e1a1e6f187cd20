// What can go wrong, as it is thrown and as it is reported.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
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

// Ends the work on one object. The rest of its file is still read.
struct Fault {
  Kind kind;
  std::string message;
  const char *limit = nullptr;  // the option, as JavaScript names it, that was too low
};

struct Finding {
  Kind kind;
  std::string message;
  std::string file;
  std::optional<uint64_t> offset = {};
  std::string id = {};  // in hex, or empty where it is not known
  const char *limit = nullptr;
};

// Ends the work on a whole file.
struct FileFault : Finding {
  FileFault(Kind kind, std::string message, std::string file, const char *passed_limit = nullptr)
      : Finding{kind, std::move(message), std::move(file), {}, {}, passed_limit} {}
};

// Ends all work.
struct Cancelled {};

[[noreturn]] void ThrowCorrupt(std::string message);

// Such as "the object is 9 GiB, past the limit of 8 GiB".
std::string PastLimit(const std::string &subject, uint64_t bytes, uint64_t limit);

// A task's findings, which any thread may add to. A hostile file can have a fault every few bytes,
// so only the earliest of each kind are listed, and the rest counted. Duplicates are listed once.
class Findings {
 public:
  static constexpr size_t kMostOfAKind = 1000;

  void Add(Finding finding);

  bool pack_is_lost = false;  // git will not open the pack that these are about

  // The methods below take no lock, so call them only after the threads have ended.
  bool Has(Kind kind) const { return !listed_[static_cast<size_t>(kind)].empty(); }
  bool empty() const;
  // The number of findings beyond those listed. Vanished files do not count, as they are retried.
  uint64_t unlisted() const;
  // Gravest first, and then by place. Only the ids may be changed.
  std::vector<Finding *> Listed();
  void Withdraw(Kind kind, const std::function<bool(const Finding &)> &is_wrong);
  void ClearAllButAttacks();

 private:
  using Key = std::tuple<std::string, std::optional<uint64_t>, std::string, std::string>;

  std::mutex mutex_;
  std::array<std::map<Key, Finding>, 4> listed_;
  std::array<uint64_t, 4> unlisted_{};
};

}  // namespace git
