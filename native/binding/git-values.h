// The git reader's arguments and results, from and to JavaScript. native/git.ts has their types.
#pragma once

#include "binding/modules.h"
#include "git/sample.h"

namespace binding {

git::Settings ToSettings(const Napi::Value &value);
git::PackFiles ToPackFiles(const Napi::Value &value);
git::LooseFiles ToLooseFiles(const Napi::Value &value);
uint64_t ToSize(const Napi::Value &value);

Napi::Object FromFindings(Napi::Env env, git::Findings &findings,
                          std::optional<git::ObjectFormat> format);
Napi::Object FromProgress(Napi::Env env, const git::Progress &progress);
Napi::Object FromStatistics(Napi::Env env, const git::Session &session);
Napi::Object FromSample(Napi::Env env, const git::Sample &sample);

}  // namespace binding
