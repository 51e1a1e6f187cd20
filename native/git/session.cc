#include "git/session.h"

#include <exception>
#include <thread>

namespace git {

void Session::Run(uint64_t most_threads, const std::function<void(Worker &)> &work) {
  std::mutex mutex;
  std::exception_ptr first_failure;
  std::atomic_flag has_started;
  const auto guarded = [&](auto &&action) {
    try {
      action();
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!first_failure) first_failure = std::current_exception();
      stop_ |= kByFailedThread;
    }
  };
  const auto run_worker = [&] {
    guarded([&] {
      Worker worker{*this};
      worker.is_first = !has_started.test_and_set();
      guarded([&] { work(worker); });
      worker.Lap(worker.sole_activity.value_or(kOther));
      const std::lock_guard lock(mutex);
      if (!worker.sole_activity) counts += worker.counts;
      for (size_t activity = 0; activity < kActivityCount; activity++) {
        seconds[activity] += std::chrono::duration<double>(worker.spent[activity]).count();
      }
    });
  };

  std::vector<std::thread> threads;
  try {
    while (threads.size() + 1 < std::min<uint64_t>(most_threads, settings.threads)) {
      threads.emplace_back(run_worker);
    }
  } catch (const std::exception &) {
    // The system allows no more threads. Those that did start share the work.
  }
  run_worker();
  for (std::thread &thread : threads) thread.join();
  stop_ &= ~kByFailedThread;
  if (first_failure) std::rethrow_exception(first_failure);
}

void Session::ForEachStretch(size_t count, size_t step,
                             const std::function<void(size_t, size_t)> &work) {
  if (count <= step) return work(0, count);
  std::atomic<size_t> next = 0;
  Run((count + step - 1) / step, [&](Worker &) {
    for (size_t from; (from = next.fetch_add(step)) < count;) {
      ThrowIfCancelled();
      work(from, std::min(from + step, count));
    }
  });
}

}  // namespace git
