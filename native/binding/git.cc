#include "binding/modules.h"

void binding::RegisterGit(Napi::Env, Napi::Object) {}
