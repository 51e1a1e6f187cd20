// The parts of the addon, and what they share. Each part adds its functions to the exports, and
// native/*.ts has their types.
#pragma once

#include <napi.h>

#include <functional>

#include "hash/sha1scope.h"

namespace binding {

using Info = Napi::CallbackInfo;
// Makes a promise's value. It runs on JavaScript's thread, once the work on another is done.
using Reply = std::function<Napi::Value(Napi::Env)>;

void RegisterKernels(Napi::Env env, Napi::Object exports);
void RegisterHasher(Napi::Env env, Napi::Object exports);
void RegisterTiming(Napi::Env env, Napi::Object exports);
void RegisterGit(Napi::Env env, Napi::Object exports);
void RegisterReceiver(Napi::Env env, Napi::Object exports);

// The kernel with this id. Throws a JavaScript error unless it exists and this CPU can run it.
const sha1scope_kernel *RunnableKernel(const Napi::Value &id);

// Hashes files on the thread pool, each with a copy of `start`. Each of the `paths` ends in NUL. A
// long file, and one that gives any trouble, is left to the caller.
Napi::Promise HashShortFiles(Napi::Env env, const sha1scope_ctx &start, std::string paths);

// Converts each item of a JavaScript array, into a container of this kind.
template <template <typename...> typename Container = std::vector>
auto ToAll(Napi::Value value, auto convert) {
  const auto array = value.As<Napi::Array>();
  Container<decltype(convert(value))> all;
  for (uint32_t i = 0, count = array.Length(); i < count; i++) {
    const Napi::HandleScope scope(value.Env());
    all.insert(all.end(), convert(array.Get(i)));
  }
  return all;
}

// The reverse of ToAll(). Numbers need no `convert`.
template <typename Convert = std::identity>
Napi::Array FromAll(Napi::Env env, const auto &items, Convert convert = {}) {
  Napi::Array array = Napi::Array::New(env, items.size());
  for (uint32_t i = 0; i < items.size(); i++) array[i] = convert(items[i]);
  return array;
}

}  // namespace binding
