#include "timing/clock.h"

#include <chrono>
#include <ctime>

namespace timing {

double WallSeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

#ifdef _WIN32

double ThreadSeconds() { return WallSeconds(); }

#else

namespace {

double ReadThreadClock() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) * 1e-9;
}

// Whether the thread clock advances in each of eight 10 µs waits, which a tick counter cannot.
bool ThreadClockIsFine() {
  for (int wait = 0; wait < 8; wait++) {
    const double before = ReadThreadClock();
    for (const double end = WallSeconds() + 10e-6; WallSeconds() < end;) {
    }
    if (ReadThreadClock() == before) return false;
  }
  return true;
}

}  // namespace

double ThreadSeconds() {
  static const bool fine = ThreadClockIsFine();
  return fine ? ReadThreadClock() : WallSeconds();
}

#endif

}  // namespace timing
