// The parts of the addon. Each adds its functions to the exports, and has a typed wrapper of the
// same name in native/.
#pragma once

#include <napi.h>

#include "hash/sha1scope.h"

namespace binding {

void RegisterKernels(Napi::Env env, Napi::Object exports);
void RegisterHasher(Napi::Env env, Napi::Object exports);
void RegisterTiming(Napi::Env env, Napi::Object exports);
void RegisterGit(Napi::Env env, Napi::Object exports);
void RegisterReceiver(Napi::Env env, Napi::Object exports);

// The kernel with this id. Throws a JavaScript error unless it exists and this CPU can run it.
const sha1scope_kernel *RunnableKernel(const Napi::Value &id);

}  // namespace binding
