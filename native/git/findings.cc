#include "git/findings.h"

#include <algorithm>
#include <cstdio>
#include <iterator>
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

std::string PastLimit(const std::string &subject, uint64_t bytes, uint64_t limit,
                      const char *flag) {
  return subject + " " + SizeText(bytes) + ", past the limit of " + SizeText(limit) +
         "; raise it with " + flag;
}

void Findings::Add(Finding finding) {
  const std::lock_guard lock(mutex_);
  if (++counts_[static_cast<size_t>(finding.kind)] <= kMostOfAKind) {
    listed_.push_back(std::move(finding));
  }
}

uint64_t Findings::unlisted() const {
  uint64_t sum = 0;
  for (const Kind kind : {Kind::kCollision, Kind::kCorrupt, Kind::kUnchecked}) {
    sum += std::max(counts_[static_cast<size_t>(kind)], kMostOfAKind) - kMostOfAKind;
  }
  return sum;
}

void Findings::Clear() {
  counts_ = {};
  listed_.clear();
}

}  // namespace git
