#include "binding/modules.h"

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  binding::RegisterKernels(env, exports);
  binding::RegisterHasher(env, exports);
  binding::RegisterTiming(env, exports);
  binding::RegisterGit(env, exports);
#ifndef _WIN32
  binding::RegisterReceiver(env, exports);
#endif
  return exports;
}

NODE_API_MODULE(sha1scope, Init)
