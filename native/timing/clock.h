// The two clocks that a trial is timed by. Only differences between readings mean anything.
#pragma once

#include <chrono>
#include <ctime>

namespace timing {

inline double WallSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The calling thread's own CPU time. It stands still while another program has the core, so a
// busy server gives usable samples. Where the system counts it only in ticks, as Windows and some
// sandboxes do, this is the wall clock.
inline double ThreadSeconds() {
#ifndef _WIN32
  const auto read = [] {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
  };
  // Whether the clock advances in each of eight 10 µs waits, which a tick counter cannot.
  static const bool is_fine = [&] {
    for (int wait = 0; wait < 8; wait++) {
      const double before = read();
      for (const double end = WallSeconds() + 10e-6; WallSeconds() < end;) continue;
      if (read() == before) return false;
    }
    return true;
  }();
  if (is_fine) return read();
#endif
  return WallSeconds();
}

}  // namespace timing
