// Runs a list of trials back to back on one thread of the pool, with no JavaScript between them.
#include <atomic>
#include <memory>
#include <numeric>
#include <vector>

#include "binding/modules.h"
#include "binding/pool-job.h"
#include "timing/clock.h"
#include "timing/round.h"

namespace binding {
namespace {

template <typename Element>
std::span<const Element> Elements(const Napi::Value &value, napi_typedarray_type type) {
  if (!value.IsTypedArray() || value.As<Napi::TypedArray>().TypedArrayType() != type) {
    throw Napi::TypeError::New(value.Env(), "a trial has an array of the wrong type");
  }
  const auto array = value.As<Napi::TypedArrayOf<Element>>();
  return {array.Data(), array.ElementLength()};
}

timing::Trial ToTrial(const Napi::Value &value) {
  const Napi::Object trial = value.ToObject();
  const auto library = Elements<uint8_t>(trial.Get("library"), napi_uint8_array);
  const auto data = Elements<uint8_t>(trial.Get("data"), napi_uint8_array);
  const auto lengths = Elements<uint32_t>(trial.Get("lengths"), napi_uint32_array);
  if (std::accumulate(lengths.begin(), lengths.end(), uint64_t{0}) > data.size()) {
    throw Napi::RangeError::New(value.Env(), "the messages are longer than their data");
  }
  const auto feed = static_cast<feed_style>(trial.Get("feed").ToNumber().Int32Value());
  return {std::string(library.begin(), library.end()), trial.Get("kernel").ToString(),
          trial.Get("modes").ToNumber(), feed, timing::Messages{data, lengths}};
}

Napi::Value FromRound(Napi::Env env, const timing::Round &round) {
  Napi::Object result = Napi::Object::New(env);
  result["outcomes"] = FromAll(env, round.outcomes, [env](const timing::Outcome &outcome) {
    Napi::Object item = Napi::Object::New(env);
    item["seconds"] = outcome.seconds;
    item["wallSeconds"] = outcome.wall_seconds;
    item["tally"] = Napi::Buffer<feed_tally>::Copy(env, &outcome, 1);
    return item;
  });
  result["fault"] = round.fault;
  result["crashed"] = round.crashed;
  return result;
}

// (trials) -> {round, stop}. Stopping drops the trials that have not finished.
Napi::Value StartTrials(const Info &info) {
  const auto trials = ToAll(info[0], ToTrial);
  const auto stopped = std::make_shared<std::atomic<bool>>(false);
  // The job holds this reference to keep the trials' messages alive.
  const auto held = std::make_shared<Napi::ObjectReference>(Napi::Persistent(info[0].ToObject()));
  Napi::Object handle = Napi::Object::New(info.Env());
  handle["round"] = PoolJob::Start(info.Env(), [trials, stopped, held] {
    return std::bind(FromRound, std::placeholders::_1, timing::RunRound(trials, *stopped));
  });
  handle["stop"] = Napi::Function::New(info.Env(), [stopped](const auto &) { *stopped = true; });
  return handle;
}

Napi::Value ThreadSeconds(const Info &info) {
  return Napi::Number::New(info.Env(), timing::ThreadSeconds());
}

}  // namespace

void RegisterTiming(Napi::Env env, Napi::Object exports) {
  exports["startTrials"] = Napi::Function::New(env, StartTrials);
  exports["threadSeconds"] = Napi::Function::New(env, ThreadSeconds);
}

}  // namespace binding
