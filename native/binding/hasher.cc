#include "binding/modules.h"

void binding::RegisterHasher(Napi::Env, Napi::Object) {}
