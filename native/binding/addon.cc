#include "binding/modules.h"

static Napi::Object Init(Napi::Env env, Napi::Object exports) {
  binding::RegisterKernels(env, exports);
  binding::RegisterHasher(env, exports);
  binding::RegisterTiming(env, exports);
  binding::RegisterGit(env, exports);
  binding::RegisterReceiver(env, exports);
  return exports;
}

NODE_API_MODULE(sha1scope, Init)
