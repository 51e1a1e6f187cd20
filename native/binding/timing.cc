#include "binding/modules.h"

void binding::RegisterTiming(Napi::Env, Napi::Object) {}
