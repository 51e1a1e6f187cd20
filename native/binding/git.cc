// GitReader: a git::Session whose tasks run on a thread of their own and settle a promise.
//
// The thread is not one of libuv's. Those are few, and a process cannot exit while one is busy.
#include <thread>

#include "binding/git-values.h"

namespace binding {
namespace {

constexpr const char *kOutOfMemory = "there is too little memory; lower --memory or --threads";

struct Reader {
  explicit Reader(git::Settings settings) : session(std::move(settings)) {}
  git::Session session;
  bool busy = false;
};

// One piece of work on its own thread, with its promise. It deletes itself when it is over.
class Task {
 public:
  using Work = std::function<void(git::Session &)>;
  using Result = std::function<Napi::Value(Napi::Env)>;

  // A cancelled task still resolves, with what it has.
  static Napi::Promise Start(Napi::Env env, std::shared_ptr<Reader> reader, Work work,
                             Result result) {
    Task *task = new Task(env, std::move(reader), std::move(result));
    const auto signal = Signal::New(env, "GitReader", 0, 1, task,
                                    [](Napi::Env, void *, Task *self) { delete self; });
    try {
      task->thread_ = std::thread([task, signal, work = std::move(work)] {
        task->Run(work);
        if (signal.BlockingCall() == napi_ok) signal.Release();
      });
    } catch (...) {
      signal.Release();
      throw;
    }
    task->reader_->busy = true;
    return task->deferred_.Promise();
  }

 private:
  Task(Napi::Env env, std::shared_ptr<Reader> reader, Result result)
      : reader_(std::move(reader)), result_(std::move(result)), deferred_(env) {}

  // The work is unfinished only if a worker thread is being ended in the middle of it.
  ~Task() {
    if (!finished_) reader_->session.Cancel();
    if (thread_.joinable()) thread_.join();
  }

  void Run(const Work &work) {
    try {
      work(reader_->session);
    } catch (const git::Cancelled &) {
    } catch (const std::bad_alloc &) {
      error_ = kOutOfMemory;
    } catch (const std::exception &error) {
      error_ = error.what();
    }
    finished_ = true;
  }

  static void Settle(Napi::Env env, Napi::Function, Task *self, void *) {
    if (env == nullptr) return;
    self->reader_->busy = false;
    try {
      if (self->error_.empty()) return self->deferred_.Resolve(self->result_(env));
      self->deferred_.Reject(Napi::Error::New(env, self->error_).Value());
    } catch (const Napi::Error &) {
      // JavaScript can no longer run here, so nobody is waiting.
    }
  }

  using Signal = Napi::TypedThreadSafeFunction<Task, void, Settle>;

  const std::shared_ptr<Reader> reader_;
  const Result result_;
  const Napi::Promise::Deferred deferred_;
  std::thread thread_;
  std::string error_;
  std::atomic<bool> finished_ = false;
};

class GitReader : public Napi::ObjectWrap<GitReader> {
 public:
  explicit GitReader(const Napi::CallbackInfo &info)
      : ObjectWrap(info), reader_(std::make_shared<Reader>(ToSettings(info[0]))) {}

  static Napi::Function Define(Napi::Env env) {
    return DefineClass(env, "GitReader",
                       {InstanceMethod<&GitReader::CheckPack>("checkPack"),
                        InstanceMethod<&GitReader::CheckLoose>("checkLoose"),
                        InstanceMethod<&GitReader::FindNeeds>("findNeeds"),
                        InstanceMethod<&GitReader::FindCopiedBases>("findCopiedBases"),
                        InstanceMethod<&GitReader::SamplePack>("samplePack"),
                        InstanceMethod<&GitReader::SampleLoose>("sampleLoose"),
                        InstanceMethod<&GitReader::Statistics>("statistics"),
                        InstanceMethod<&GitReader::Progress>("progress"),
                        InstanceMethod<&GitReader::Cancel>("cancel"),
                        InstanceMethod<&GitReader::Release>("release")});
  }

 private:
  Reader &Live(Napi::Env env) const {
    if (!reader_) throw Napi::Error::New(env, "the reader has been released");
    return *reader_;
  }

  const std::shared_ptr<Reader> &Idle(Napi::Env env) const {
    if (Live(env).busy) throw Napi::Error::New(env, "the reader is still busy");
    return reader_;
  }

  // `check(session, findings)` works on `path`, with a Lock on each of the tables, and returns the
  // object format. `extend(result)` may add to what the promise resolves with.
  template <typename Lock = std::unique_lock<std::shared_mutex>>
  Napi::Value StartCheck(Napi::Env env, const std::string &path, Tables tables, auto check,
                         std::function<void(Napi::Object)> extend = {}) {
    std::sort(tables.begin(), tables.end());  // so that no two tasks wait for each other
    const auto findings = std::make_shared<git::Findings>();
    const auto format = std::make_shared<std::optional<git::ObjectFormat>>();
    const auto work = [=](git::Session &session) {
      try {
        std::deque<Lock> locks;
        for (const auto &table : tables) locks.emplace_back(table->mutex);
        *format = check(session, *findings);
      } catch (const std::bad_alloc &) {
        findings->Add({git::Kind::kUnchecked, kOutOfMemory, path});
      }
    };
    return Task::Start(env, Idle(env), work, [=, kept = tables](Napi::Env env) {
      const Napi::Object result = FromFindings(env, *findings, *format);
      if (extend) extend(result);
      return result;
    });
  }

  Napi::Value StartSample(const Napi::CallbackInfo &info, auto files, auto take) {
    const auto sample =
        std::make_shared<git::Sample>(git::Sample{ToSize(info[1]), ToSize(info[2])});
    return Task::Start(
        info.Env(), Idle(info.Env()), [=](git::Session &session) { take(session, files, *sample); },
        [=](Napi::Env env) { return FromSample(env, *sample); });
  }

  Napi::Value CheckPack(const Napi::CallbackInfo &info) {
    Tables tables;
    const git::PackFiles files = ToPackFiles(info[0], tables);
    const git::NewIndex new_index = ToNewIndex(info[1]);
    return StartCheck(info.Env(), files.path, tables,
                      [=](git::Session &session, git::Findings &findings) {
                        return git::CheckPack(session, files, new_index, findings);
                      });
  }

  Napi::Value CheckLoose(const Napi::CallbackInfo &info) {
    Tables tables;
    const auto files = std::make_shared<git::LooseFiles>(ToLooseFiles(info[0], tables));
    return StartCheck(info.Env(), files->directory, tables,
                      [=](git::Session &session, git::Findings &findings) {
                        git::CheckLoose(session, *files, findings);
                        return files->format;
                      });
  }

  Napi::Value FindNeeds(const Napi::CallbackInfo &info) {
    const auto given = info[0].As<Napi::Object>();
    const git::ObjectFormat format = ToFormat(given["format"]);
    Tables tables;
    const auto history = std::make_shared<git::History>(ToHistory(given, tables));
    const auto needs = std::make_shared<git::Needs>();
    return StartCheck<std::shared_lock<std::shared_mutex>>(
        info.Env(), ToPath(given["path"]), tables,
        [=](git::Session &session, git::Findings &findings) {
          git::FindNeeds(session, *history, *needs, findings);
          return format;
        },
        [=](Napi::Object result) {
          result["needs"] = FromNeeds(result.Env(), *needs, format);
          result["unlistedNeeds"] = static_cast<double>(needs->unlisted);
          result["blocked"] = needs->is_blocked;
        });
  }

  Napi::Value FindCopiedBases(const Napi::CallbackInfo &info) {
    Tables tables;
    const git::PackFiles files = ToPackFiles(info[0], tables);
    const auto holdings = std::make_shared<git::Holdings>();
    AddHoldings(*holdings, info[1].As<Napi::Object>(),
                files.format.value_or(git::ObjectFormat::kSha1));
    std::vector<uint64_t> offsets;
    ForEach(info[2], [&](const Napi::Value &offset) { offsets.push_back(ToSize(offset)); });
    const auto found = std::make_shared<std::vector<uint64_t>>();
    return Task::Start(
        info.Env(), Idle(info.Env()),
        [=](git::Session &session) {
          *found = git::FindCopiedBases(session, files, *holdings, offsets);
        },
        [=](Napi::Env env) { return FromNumbers(env, *found); });
  }

  Napi::Value SamplePack(const Napi::CallbackInfo &info) {
    Tables tables;
    return StartSample(info, ToPackFiles(info[0], tables), git::SamplePack);
  }

  Napi::Value SampleLoose(const Napi::CallbackInfo &info) {
    Tables tables;
    return StartSample(info, ToLooseFiles(info[0], tables), git::SampleLoose);
  }

  Napi::Value Statistics(const Napi::CallbackInfo &info) {
    return FromStatistics(info.Env(), Idle(info.Env())->session);
  }

  Napi::Value Progress(const Napi::CallbackInfo &info) {
    return FromProgress(info.Env(), Live(info.Env()).session.progress);
  }

  void Cancel(const Napi::CallbackInfo &) {
    if (reader_) reader_->session.Cancel();
  }

  void Release(const Napi::CallbackInfo &info) {
    Cancel(info);
    reader_.reset();
  }

  std::shared_ptr<Reader> reader_;
};

Napi::Value AbsentFrom(const Napi::CallbackInfo &info) {
  const git::ObjectFormat format = ToFormat(info[1]);
  git::Holdings holdings;
  AddHoldings(holdings, info[0].As<Napi::Object>(), format);
  std::deque<git::Id> ids;
  ForEachId(info[2], format, [&](size_t, const git::Id &id) { ids.push_back(id); });
  std::vector<bool> is_held(ids.size());
  try {
    holdings.ForEachCopy(git::Session({}), ids, [&](size_t at, git::Place) { is_held[at] = true; });
  } catch (const git::Fault &) {
    return info.Env().Undefined();
  } catch (const git::FileFault &) {
    return info.Env().Undefined();
  }
  const auto first = std::find(is_held.begin(), is_held.end(), false);
  if (first == is_held.end()) return info.Env().Undefined();
  Napi::Object result = Napi::Object::New(info.Env());
  result["first"] = ids[first - is_held.begin()].Hex(format);
  result["count"] = static_cast<double>(std::count(first, is_held.end(), false));
  return result;
}

}  // namespace

void RegisterGit(Napi::Env env, Napi::Object exports) {
  exports["GitReader"] = GitReader::Define(env);
  exports["ObjectTable"] = TableHandle::DefineClass(
      env, "ObjectTable", {TableHandle::InstanceMethod<&TableHandle::Release>("release")});
  exports["absentFrom"] = Napi::Function::New<AbsentFrom>(env);
  exports["convertPathsWith"] = Napi::Function::New<ConvertPathsWith>(env);
  exports["builtWithLibdeflate"] = kHasLibdeflate;
}

}  // namespace binding
