// Work on Node's thread pool, with a promise of its result.
#pragma once

#include "binding/modules.h"

namespace binding {

class PoolJob final : Napi::AsyncWorker {
 public:
  // An exception from `work` rejects the promise. Its captures are freed on JavaScript's thread.
  static Napi::Promise Start(Napi::Env env, std::function<Reply()> work) {
    PoolJob *const job = new PoolJob(env, std::move(work));
    job->Queue();  // It deletes itself.
    return job->deferred_.Promise();
  }

 private:
  PoolJob(Napi::Env env, std::function<Reply()> work)
      : AsyncWorker(env), deferred_(env), work_(std::move(work)) {}

  void Execute() override { reply_ = work_(); }
  void OnOK() override { deferred_.Resolve(reply_(Env())); }
  void OnError(const Napi::Error &error) override { deferred_.Reject(error.Value()); }

  const Napi::Promise::Deferred deferred_;
  const std::function<Reply()> work_;
  Reply reply_;
};

}  // namespace binding
