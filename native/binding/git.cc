// GitReader: a git::Session whose tasks each settle a promise.
#include "binding/git-task.h"
#include "binding/git-values.h"

namespace binding {
namespace {

class GitReader : public Napi::ObjectWrap<GitReader> {
 public:
  explicit GitReader(const Info &info)
      : ObjectWrap(info), session_(std::make_shared<git::Session>(ToSettings(info[0]))) {}

  static Napi::Function Define(Napi::Env env) {
    return DefineClass(
        env, "GitReader",
        {InstanceMethod<&GitReader::CheckPack>("checkPack"),
         InstanceMethod<&GitReader::CheckLoose>("checkLoose"),
         InstanceMethod<&GitReader::FindNeeds>("findNeeds"),
         InstanceMethod<&GitReader::FindCopiedBases>("findCopiedBases"),
         InstanceMethod<&GitReader::Sample<ToPackFiles, git::SamplePack>>("samplePack"),
         InstanceMethod<&GitReader::Sample<ToLooseFiles, git::SampleLoose>>("sampleLoose"),
         InstanceMethod<&GitReader::Statistics>("statistics"),
         InstanceMethod<&GitReader::Progress>("progress"),
         InstanceMethod<&GitReader::Cancel>("cancel"),
         InstanceMethod<&GitReader::Release>("release")});
  }

 private:
  const std::shared_ptr<git::Session> &Live() const {
    if (!session_) throw Napi::Error::New(Env(), "the reader has been released");
    return session_;
  }

  // The session, unless a task is running. Only a running task holds a second reference to it.
  const std::shared_ptr<git::Session> &Idle() const {
    if (Live().use_count() > 1) throw Napi::Error::New(Env(), "the reader is still busy");
    return session_;
  }

  // `check(session, findings)` works on `path`, with a Lock on each of the tables, and returns the
  // object format. `extend(result)` may add to what the promise resolves with.
  template <typename Lock = std::unique_lock<std::shared_mutex>>
  Napi::Value StartCheck(const std::string &path, const Tables &tables, auto check,
                         std::function<void(Napi::Object)> extend = {}) {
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
    return Task::Start(Env(), Idle(), work, [=, kept = tables](Napi::Env env) {
      Napi::Object result = FromFindings(env, *findings);
      if (*format) result["format"] = *format == git::ObjectFormat::kSha256 ? "sha256" : "sha1";
      if (extend) extend(result);
      return result;
    });
  }

  Napi::Value CheckPack(const Info &info) {
    Tables tables;
    const git::PackFiles files = ToPackFiles(info[0], tables);
    const git::NewIndex new_index = ToNewIndex(info[1]);
    return StartCheck(files.path, tables, [=](git::Session &session, git::Findings &findings) {
      return git::CheckPack(session, files, new_index, findings);
    });
  }

  Napi::Value CheckLoose(const Info &info) {
    Tables tables;
    const auto files = std::make_shared<git::LooseFiles>(ToLooseFiles(info[0], tables));
    return StartCheck(files->directory, tables, [=](git::Session &session, auto &findings) {
      git::CheckLoose(session, *files, findings);
      return files->format;
    });
  }

  Napi::Value FindNeeds(const Info &info) {
    const auto given = info[0].As<Napi::Object>();
    const git::ObjectFormat format = ToFormat(given["format"]);
    Tables tables;
    const auto history = std::make_shared<git::History>(ToHistory(given, tables));
    const auto needs = std::make_shared<git::Needs>();
    const auto check = [=](git::Session &session, git::Findings &findings) {
      git::FindNeeds(session, *history, *needs, findings);
      return format;
    };
    using Lock = std::shared_lock<std::shared_mutex>;
    return StartCheck<Lock>(ToPath(given["path"]), tables, check, [=](Napi::Object result) {
      const Napi::Env env = result.Env();
      result["needs"] = FromAll(env, needs->listed, std::bind_front(FromNeed, env, format));
      result["unlistedNeeds"] = needs->unlisted;
      result["blocked"] = needs->is_blocked;
    });
  }

  Napi::Value FindCopiedBases(const Info &info) {
    Tables tables;
    const git::PackFiles files = ToPackFiles(info[0], tables);
    const auto holdings = ToHoldings(info[1], files.format.value_or(git::ObjectFormat::kSha1));
    const auto found = std::make_shared<std::vector<uint64_t>>();
    const auto work = [=, offsets = ToAll<std::set>(info[2], ToSize)](git::Session &session) {
      *found = git::FindCopiedBases(session, files, *holdings, offsets);
    };
    return Task::Start(Env(), Idle(), work, [=](Napi::Env env) { return FromAll(env, *found); });
  }

  template <auto ToFiles, auto Take>
  Napi::Value Sample(const Info &info) {
    Tables tables;
    const auto files = ToFiles(info[0], tables);
    const auto sample =
        std::make_shared<git::Sample>(git::Sample{ToSize(info[1]), ToSize(info[2])});
    const auto work = [=](git::Session &session) { Take(session, files, *sample); };
    return Task::Start(Env(), Idle(), work, [=](Napi::Env env) {
      Napi::Object result = Napi::Object::New(env);
      result["data"] = Napi::Buffer<uint8_t>::Copy(env, sample->data.data(), sample->data.size());
      result["lengths"] = FromAll(env, sample->lengths);
      return result;
    });
  }

  Napi::Value Statistics(const Info &) { return FromStatistics(Env(), *Idle()); }
  Napi::Value Progress(const Info &) { return FromProgress(Env(), Live()->progress); }

  void Cancel(const Info &) {
    if (session_) session_->Cancel();
  }

  void Release(const Info &info) {
    Cancel(info);
    session_.reset();
  }

  std::shared_ptr<git::Session> session_;
};

Napi::Value AbsentFrom(const Info &info) {
  const git::ObjectFormat format = ToFormat(info[1]);
  std::deque<git::Id> ids;
  ForEachId(info[2], format, [&](size_t, const git::Id &id) { ids.push_back(id); });
  std::vector<bool> is_held(ids.size());
  const auto mark = [&](size_t at, git::Place) { is_held[at] = true; };
  try {
    ToHoldings(info[0], format)->ForEachCopy(git::Session({}), ids, mark);
  } catch (const git::Finding &) {
    return info.Env().Undefined();
  }
  const auto first = std::find(is_held.begin(), is_held.end(), false);
  if (first == is_held.end()) return info.Env().Undefined();
  Napi::Object result = Napi::Object::New(info.Env());
  result["first"] = ids[first - is_held.begin()].Hex(format);
  result["count"] = std::count(first, is_held.end(), false);
  return result;
}

void ConvertPathsWith(const Info &info) {
  if (info.Env().GetInstanceData<PathConverters>()) return;
  info.Env().SetInstanceData(new PathConverters{Napi::Persistent(info[0].As<Napi::Function>()),
                                                Napi::Persistent(info[1].As<Napi::Function>())});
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
