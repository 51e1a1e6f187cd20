#include "git/findings.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <numeric>
#include <utility>

namespace git {
namespace {

std::string SizeText(uint64_t bytes) {
  static constexpr const char *kUnits[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto amount = static_cast<double>(bytes);
  size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < std::size(kUnits); unit++) amount /= 1024;
  char text[32];
  std::snprintf(text, sizeof text, "%.4g %s", amount, kUnits[unit]);
  return text;
}

}  // namespace

void ThrowCorrupt(std::string message) { throw Fault{Kind::kCorrupt, std::move(message)}; }

std::string PastLimit(const std::string &subject, uint64_t bytes, uint64_t limit) {
  return subject + " " + SizeText(bytes) + ", past the limit of " + SizeText(limit);
}

void Findings::Add(Finding finding) {
  // The key uses the offset if there is one, since a second attempt at a pack may change the id.
  Key key{finding.file, finding.offset, finding.message, finding.offset ? "" : finding.id};
  const auto kind = static_cast<size_t>(finding.kind);
  const std::lock_guard lock(mutex_);
  listed_[kind].insert_or_assign(std::move(key), std::move(finding));
  if (listed_[kind].size() <= kMostOfAKind) return;
  listed_[kind].erase(std::prev(listed_[kind].end()));
  unlisted_[kind]++;
}

bool Findings::empty() const {
  return std::all_of(listed_.begin(), listed_.end(), [](auto &each) { return each.empty(); });
}

uint64_t Findings::unlisted() const {
  return std::reduce(unlisted_.begin(), unlisted_.begin() + static_cast<size_t>(Kind::kVanished));
}

std::vector<Finding *> Findings::Listed() {
  std::vector<Finding *> all;
  for (auto &of_kind : listed_) {
    for (auto &[key, finding] : of_kind) all.push_back(&finding);
  }
  return all;
}

void Findings::Withdraw(Kind kind, const std::function<bool(const Finding &)> &is_wrong) {
  const auto index = static_cast<size_t>(kind);
  // Nothing is withdrawn once the list has overflowed, since an unlisted finding may be true.
  if (unlisted_[index] > 0) return;
  std::erase_if(listed_[index], [&](const auto &item) { return is_wrong(item.second); });
}

void Findings::ClearAllButAttacks() {
  static_assert(Kind::kCollision == Kind{0});
  for (size_t kind = 1; kind < listed_.size(); kind++) listed_[kind].clear();
  unlisted_ = {};
}

}  // namespace git
