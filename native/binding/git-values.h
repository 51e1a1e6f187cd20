// The git reader's arguments and results, from and to JavaScript. native/git.ts has their types.
#pragma once

#include <shared_mutex>

#include "binding/modules.h"
#include "git/tasks/tasks.h"
#include "git/walks/reachability.h"

namespace binding {

// An object store's table. JavaScript and each task that uses it keep it alive.
struct Table {
  git::ObjectTable objects;
  std::shared_mutex mutex;  // a task that adds objects has it alone
};

// Gathers the tables that a task's arguments name.
using Tables = std::vector<std::shared_ptr<Table>>;

// ObjectTable in native/git.ts.
class TableHandle : public Napi::ObjectWrap<TableHandle> {
 public:
  using ObjectWrap::ObjectWrap;
  void Release(const Napi::CallbackInfo &) { table.reset(); }

  std::shared_ptr<Table> table = std::make_shared<Table>();
};

void ForEach(const Napi::Value &value, auto visit) {
  const auto array = value.As<Napi::Array>();
  for (uint32_t i = 0, count = array.Length(); i < count; i++) {
    const Napi::HandleScope scope(value.Env());
    visit(array.Get(i));
  }
}

// Calls visit(position, id) for each of the ids that lie side by side in a Buffer.
void ForEachId(const Napi::Value &value, git::ObjectFormat format, auto visit) {
  const auto bytes = value.As<Napi::Uint8Array>();
  const size_t size = git::IdBytes(format);
  for (size_t i = 0; i < bytes.ElementLength() / size; i++) {
    visit(i, git::Id::From({bytes.Data() + i * size, size}));
  }
}

void ConvertPathsWith(const Napi::CallbackInfo &info);
git::Id ToId(const Napi::Value &value);
git::Settings ToSettings(const Napi::Value &value);
git::PackFiles ToPackFiles(const Napi::Value &value, Tables &tables);
git::LooseFiles ToLooseFiles(const Napi::Value &value, Tables &tables);
void AddHoldings(git::Holdings &holdings, const Napi::Object &from, git::ObjectFormat format);
git::NewIndex ToNewIndex(const Napi::Value &value);
git::History ToHistory(const Napi::Value &value, Tables &tables);
git::ObjectFormat ToFormat(const Napi::Value &value);
std::string ToPath(const Napi::Value &value);
uint64_t ToSize(const Napi::Value &value);

Napi::Array FromNumbers(Napi::Env env, const auto &numbers) {
  Napi::Array array = Napi::Array::New(env, numbers.size());
  for (uint32_t i = 0; i < numbers.size(); i++) array[i] = static_cast<double>(numbers[i]);
  return array;
}

Napi::Object FromFindings(Napi::Env env, git::Findings &findings,
                          std::optional<git::ObjectFormat> format);
Napi::Array FromNeeds(Napi::Env env, const git::Needs &needs, git::ObjectFormat format);
Napi::Object FromProgress(Napi::Env env, const git::Progress &progress);
Napi::Object FromStatistics(Napi::Env env, const git::Session &session);
Napi::Object FromSample(Napi::Env env, const git::Sample &sample);

}  // namespace binding
