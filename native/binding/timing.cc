// Runs a list of trials back to back on one thread of the pool, with no JavaScript between them.
#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

#include "binding/modules.h"
#include "timing/clock.h"
#include "timing/trial.h"

namespace binding {
namespace {

template <typename Element>
std::span<const Element> Elements(const Napi::Value &value, napi_typedarray_type type) {
  if (!value.IsTypedArray() || value.As<Napi::TypedArray>().TypedArrayType() != type) {
    throw Napi::TypeError::New(value.Env(), "messages are a Uint8Array and a Uint32Array");
  }
  const auto array = value.As<Napi::TypedArrayOf<Element>>();
  return {array.Data(), array.ElementLength()};
}

timing::Messages ReadMessages(const Napi::Value &data, const Napi::Value &lengths) {
  const timing::Messages messages{Elements<uint8_t>(data, napi_uint8_array),
                                  Elements<uint32_t>(lengths, napi_uint32_array)};
  if (std::accumulate(messages.lengths.begin(), messages.lengths.end(), uint64_t{0}) >
      messages.data.size()) {
    throw Napi::RangeError::New(data.Env(), "the messages are longer than their data");
  }
  return messages;
}

std::vector<timing::Trial> ReadTrials(const Napi::Array &list) {
  std::vector<timing::Trial> trials;
  for (uint32_t i = 0; i < list.Length(); i++) {
    const Napi::Object trial = list.Get(i).ToObject();
    trials.push_back({RunnableKernel(trial.Get("kernel")), trial.Get("modes").ToNumber(),
                      ReadMessages(trial.Get("data"), trial.Get("lengths"))});
  }
  return trials;
}

class TrialWorker : public Napi::AsyncWorker {
 public:
  explicit TrialWorker(const Napi::CallbackInfo &info)
      : AsyncWorker(info.Env(), "sha1scope:timing"),
        trials_(ReadTrials(info[0].As<Napi::Array>())),
        request_(Napi::Persistent(info[0].ToObject())),
        outcomes_promise_(info.Env()) {}

  // `{outcomes, stop}`. Stopping lets the present trial finish and drops the rest.
  Napi::Object Handle() const {
    Napi::Object handle = Napi::Object::New(Env());
    handle["outcomes"] = outcomes_promise_.Promise();
    handle["stop"] = Napi::Function::New(
        Env(), [stopped = stopped_](const Napi::CallbackInfo &) { *stopped = true; });
    return handle;
  }

 private:
  void Execute() override {
    for (const timing::Trial &trial : trials_) {
      if (*stopped_) return;
      outcomes_.push_back(timing::Run(trial));
    }
  }

  void OnOK() override {
    Napi::Array list = Napi::Array::New(Env());
    for (uint32_t i = 0; i < outcomes_.size(); i++) {
      Napi::Object item = Napi::Object::New(Env());
      item["seconds"] = outcomes_[i].seconds;
      item["wallSeconds"] = outcomes_[i].wall_seconds;
      item["blocks"] = static_cast<double>(outcomes_[i].blocks);
      item["tailEntries"] = static_cast<double>(outcomes_[i].tail_entries);
      item["recompressions"] = static_cast<double>(outcomes_[i].recompressions);
      list[i] = item;
    }
    outcomes_promise_.Resolve(list);
  }

  void OnError(const Napi::Error &error) override { outcomes_promise_.Reject(error.Value()); }

  const std::vector<timing::Trial> trials_;
  const Napi::ObjectReference request_;  // keeps the trials' messages alive
  const Napi::Promise::Deferred outcomes_promise_;
  const std::shared_ptr<std::atomic<bool>> stopped_ = std::make_shared<std::atomic<bool>>(false);
  std::vector<timing::Outcome> outcomes_;
};

Napi::Value StartTrials(const Napi::CallbackInfo &info) {
  auto *worker = new TrialWorker(info);  // deletes itself when done
  worker->Queue();
  return worker->Handle();
}

Napi::Value ThreadSeconds(const Napi::CallbackInfo &info) {
  return Napi::Number::New(info.Env(), timing::ThreadSeconds());
}

}  // namespace

void RegisterTiming(Napi::Env env, Napi::Object exports) {
  exports["startTrials"] = Napi::Function::New(env, StartTrials);
  exports["threadSeconds"] = Napi::Function::New(env, ThreadSeconds);
}

}  // namespace binding
