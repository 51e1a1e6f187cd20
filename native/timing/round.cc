#include "timing/round.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#ifndef _WIN32
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>
#endif
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace timing {
namespace {

Round RunHere(const std::vector<Trial> &trials, const std::atomic<bool> &stopped) {
  Round round;
  try {
    for (const Trial &trial : trials) {
      if (stopped) break;
      round.outcomes.push_back(TimeTrial(trial));
    }
  } catch (const std::runtime_error &error) {
    round.fault = error.what();
  }
  return round;
}

#ifndef _WIN32

// A trial has hung once it takes this long, and a second more for each MiB.
constexpr size_t kPatienceSeconds = 5;
constexpr useconds_t kPollMicroseconds = 2000;

// Zeroed memory that a forked process writes and its parent reads.
template <typename Element>
auto Shared(size_t count) {
  const size_t bytes = count * sizeof(Element);
  void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  const auto unmap = [bytes](Element *start) { munmap(start, bytes); };
  return std::unique_ptr<Element, decltype(unmap)>(static_cast<Element *>(memory), unmap);
}

struct Status {
  std::atomic<size_t> finished;
  char refusal[512];
};

// V8 keeps its memory out of forked processes. So this points one span of each trial at a copy, and
// returns the copies. Spans that overlap share one, and so take no more of the cache than they did.
template <typename Element>
auto MoveToCopies(std::vector<Trial> &trials, std::span<const Element> Messages::*field) {
  std::vector<std::span<const Element> *> spans;
  for (Trial &trial : trials) spans.push_back(&(trial.messages.*field));
  const auto start = [](const auto *span) { return span->data(); };
  std::sort(spans.begin(), spans.end(), [&](auto *a, auto *b) { return start(a) < start(b); });
  std::vector<std::vector<Element>> copies;
  for (auto first = spans.begin(), last = first; first != spans.end();) {
    const Element *const from = start(*first), *to = from;
    for (; last != spans.end() && start(*last) <= to; last++) {
      to = std::max(to, start(*last) + (*last)->size());
    }
    const Element *const copy = copies.emplace_back(from, to).data();
    for (; first != last; first++) **first = {copy + (start(*first) - from), (*first)->size()};
  }
  return copies;
}

// Warms this core's cache, or the first trial would pay for fetching the data from the parent's.
void BringToThisCore(const std::vector<uint8_t> &bytes) {
  const volatile uint8_t *const data = bytes.data();
  for (size_t at = 0; at < bytes.size(); at += 64) (void)data[at];
}

// Runs the trials in the child. Only crash signals are unblocked: the parent handles Ctrl-C.
[[noreturn]] void RunAsChild(const std::vector<Trial> &trials, Outcome *outcomes, Status &status) {
  sigset_t fatal;
  sigemptyset(&fatal);
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS}) {
    signal(number, SIG_DFL);
    sigaddset(&fatal, number);
  }
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);
  // A library must neither print into a JSON document, nor run Node's own exit handlers.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  std::atexit([] { _exit(1); });
  try {
    for (const Trial &trial : trials) {
      outcomes[status.finished] = TimeTrial(trial);
      status.finished++;
    }
  } catch (const std::runtime_error &error) {
    std::snprintf(status.refusal, sizeof status.refusal, "%s", error.what());
  }
  _exit(0);
}

// Waits for the child to end, and returns the cause to report if it left trials undone. Time is
// counted in polls, so that being suspended, as by Ctrl-Z, is not taken for a hang.
std::string Await(pid_t child, const std::vector<Trial> &trials, const Status &status,
                  const std::atomic<bool> &stopped) {
  int how = 0;
  bool hung = false;
  for (size_t polls = 0, running = 0; waitpid(child, &how, WNOHANG) == 0; polls++) {
    const size_t now = std::min(status.finished.load(), trials.size() - 1);
    if (std::exchange(running, now) != now) polls = 0;
    const size_t seconds = kPatienceSeconds + (trials[now].messages.data.size() >> 20);
    hung |= polls * kPollMicroseconds > seconds * 1'000'000;
    if (hung || stopped) kill(child, SIGKILL);
    usleep(kPollMicroseconds);
  }
  if (hung) return "it hung";
  if (!WIFSIGNALED(how)) return "it ended the process";
  return std::string("it crashed (") + strsignal(WTERMSIG(how)) + ")";
}

Round RunApart(std::vector<Trial> &trials, const std::atomic<bool> &stopped) {
  const auto data = MoveToCopies(trials, &Messages::data);
  const auto lengths = MoveToCopies(trials, &Messages::lengths);
  const auto outcomes = Shared<Outcome>(trials.size());
  const auto status = Shared<Status>(1);

  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = fork();
  if (child == 0) {
    for (const std::vector<uint8_t> &copy : data) BringToThisCore(copy);
    RunAsChild(trials, outcomes.get(), *status);
  }
  const int fork_error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) throw std::system_error(fork_error, std::generic_category(), "fork");

  const std::string cause = Await(child, trials, *status, stopped);
  Round round;
  round.outcomes.assign(outcomes.get(), outcomes.get() + status->finished.load());
  if (stopped || status->finished == trials.size()) return round;
  round.crashed = status->refusal[0] == '\0';
  round.fault = round.crashed ? cause : status->refusal;
  return round;
}

#endif

}  // namespace

Round RunRound(std::vector<Trial> trials, const std::atomic<bool> &stopped) {
#ifndef _WIN32
  const auto loads_library = [](const Trial &trial) { return !trial.library.empty(); };
  if (std::any_of(trials.begin(), trials.end(), loads_library)) return RunApart(trials, stopped);
#endif
  return RunHere(trials, stopped);
}

}  // namespace timing
