// One verification: its settings, its sums, and the threads that do its work.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>

#include "git/files/content.h"
#include "git/findings.h"
#include "git/inflate/inflate.h"
#include "git/settings.h"
#include "git/statistics.h"

namespace git {

enum class Phase { kScanning, kResolving, kIndex, kLoose, kRefs };

// For a progress display, which may read it at any time.
struct Progress {
  // The unit of work is one compressed byte inflated. Each object adds this much overhead.
  static constexpr uint64_t kWorkPerObject = 2048;
  // Checksumming a file is about this many times as fast as inflating it.
  static constexpr uint64_t kChecksumSpeedup = 4;

  std::atomic<Phase> phase = Phase::kScanning;
  std::atomic<uint64_t> objects = 0;
  std::atomic<uint64_t> bytes_hashed = 0;
  std::atomic<uint64_t> work_done = 0;  // of the present task
  std::atomic<uint64_t> work_total = 0;
};

struct Worker;

// A session does one task at a time, such as a pack or a list of loose objects.
class Session {
 public:
  explicit Session(Settings chosen) : settings(std::move(chosen)), storage(settings) {}

  const Settings settings;
  Storage storage;
  Progress progress;
  Counts counts;
  std::array<double, kActivityCount> seconds{};  // summed over the threads

  void StartTask(Phase phase, uint64_t work) {
    progress.phase = phase;
    progress.objects = counts.objects;
    progress.bytes_hashed = counts.bytes_hashed;
    progress.work_done = 0;
    progress.work_total = work;
  }

  // Calls `work` on each of up to `most_threads` threads, this one among them. If one throws, the
  // others are stopped and the exception comes out here.
  void Run(uint64_t most_threads, const std::function<void(Worker &)> &work);

  // Calls work(from, to) for each stretch of `step` in [0, count), on a thread each if it can.
  void ForEachStretch(size_t count, size_t step, const std::function<void(size_t, size_t)> &work);

  // Any thread may cancel. All work checks at least every few milliseconds.
  void Cancel() { stop_ |= kByCaller; }
  void ThrowIfCancelled() const {
    if (stop_.load(std::memory_order_relaxed) != 0) throw Cancelled{};
  }

 private:
  enum : unsigned { kByCaller = 1, kByFailedThread = 2 };
  alignas(64) std::atomic<unsigned> stop_ = 0;
};

// What one thread owns.
struct Worker {
  using Clock = std::chrono::steady_clock;

  // Charges the time since the last lap to the activity that has just ended.
  void Lap(Activity done) {
    if (sole_activity && done != sole_activity) return;
    const Clock::time_point now = Clock::now();
    spent[done] += now - lap_start;
    lap_start = now;
  }
  void SkipLap() { lap_start = Clock::now(); }

  Session &session;
  Inflater inflater{session.settings.libdeflate};
  Counts counts = {};
  bool is_first = false;  // The first thread to start takes the work that cannot be split.
  // For a task that only reads objects again: all its time goes here, and its counts are dropped.
  std::optional<Activity> sole_activity = {};
  std::array<Clock::duration, kActivityCount> spent{};
  Clock::time_point lap_start = Clock::now();
};

}  // namespace git
