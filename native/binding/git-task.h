// One task of a git::Session, which runs on a thread of its own and settles a promise.
//
// The thread is not one of libuv's. Those are few, and a process cannot exit while one is busy.
#pragma once

#include <thread>

#include "binding/modules.h"
#include "git/session.h"

namespace binding {

inline constexpr char kOutOfMemory[] = "there is too little memory; lower --memory or --threads";

// A task holds on to its session until the promise is settled, and then deletes itself.
class Task {
 public:
  // A cancelled task still resolves, with what it has.
  static Napi::Promise Start(Napi::Env env, std::shared_ptr<git::Session> session, auto work,
                             Reply reply) {
    Task *task = new Task{std::move(session), std::move(reply), env};
    const auto signal = Signal::New(env, "GitReader", 0, 1, task,
                                    [](Napi::Env, void *, Task *self) { delete self; });
    try {
      task->thread_ = std::thread([task, signal, work = std::move(work)] {
        task->Do(work);
        if (signal.BlockingCall() == napi_ok) signal.Release();
      });
    } catch (...) {
      task->session_.reset();  // so that it is not cancelled
      signal.Release();
      throw;
    }
    return task->deferred_.Promise();
  }

 private:
  Task(std::shared_ptr<git::Session> session, Reply reply, Napi::Env env)
      : session_(std::move(session)), reply_(std::move(reply)), deferred_(env) {}

  // The promise is unsettled only if a worker thread is being ended in the middle of the task.
  ~Task() {
    if (session_) session_->Cancel();
    if (thread_.joinable()) thread_.join();
  }

  void Do(const auto &work) {
    try {
      work(*session_);
    } catch (const git::Cancelled &) {
      // The reply says what was done until then.
    } catch (const std::bad_alloc &) {
      error_ = kOutOfMemory;
    } catch (const std::exception &error) {
      error_ = error.what();
    }
  }

  static void Settle(Napi::Env env, Napi::Function, Task *self, void *) try {
    if (env == nullptr) return;
    self->session_.reset();
    if (self->error_.empty()) return self->deferred_.Resolve(self->reply_(env));
    self->deferred_.Reject(Napi::Error::New(env, self->error_).Value());
  } catch (const Napi::Error &) {
    // JavaScript can no longer run here, so nobody is waiting.
  }

  using Signal = Napi::TypedThreadSafeFunction<Task, void, Settle>;

  std::shared_ptr<git::Session> session_;
  const Reply reply_;
  const Napi::Promise::Deferred deferred_;
  std::thread thread_;
  std::string error_;
};

}  // namespace binding
