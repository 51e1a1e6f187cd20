// The git reader's arguments and results, from and to JavaScript. native/git.ts has their types.
#pragma once

#include "binding/modules.h"
#include "git/links/reachability.h"
#include "git/packs/sample.h"

namespace binding {

// By the number that the caller gives each object store.
using Tables = std::map<uint64_t, git::ObjectTable>;

git::Settings ToSettings(const Napi::Value &value);
git::PackFiles ToPackFiles(const Napi::Value &value, Tables &tables);
git::LooseFiles ToLooseFiles(const Napi::Value &value, Tables &tables);
git::NewIndex ToNewIndex(const Napi::Value &value);
git::History ToHistory(const Napi::Value &value, Tables &tables);
git::ObjectFormat ToFormat(const Napi::Value &value);
std::string ToPath(const Napi::Value &value);
uint64_t ToSize(const Napi::Value &value);

Napi::Object FromFindings(Napi::Env env, git::Findings &findings,
                          std::optional<git::ObjectFormat> format);
Napi::Array FromNeeds(Napi::Env env, const git::Needs &needs, git::ObjectFormat format);
Napi::Object FromProgress(Napi::Env env, const git::Progress &progress);
Napi::Object FromStatistics(Napi::Env env, const git::Session &session);
Napi::Object FromSample(Napi::Env env, const git::Sample &sample);

}  // namespace binding
