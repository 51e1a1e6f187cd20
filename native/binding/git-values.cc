#include "binding/git-values.h"

#include "git/objects/loose.h"

namespace binding {
namespace {

std::string TextOrEmpty(const Napi::Value &value) {
  return value.IsUndefined() ? std::string() : value.As<Napi::String>();
}

git::Id ParseId(Napi::Env env, std::string_view hex) {
  const std::optional<git::Id> id = git::Id::FromHex(hex);
  if (!id) throw Napi::TypeError::New(env, "an object id must be 40 or 64 hex digits");
  return *id;
}

git::ObjectTable *ToTable(const Napi::Value &value, Tables &tables) {
  if (value.IsUndefined()) return nullptr;
  const std::shared_ptr<Table> &table = TableHandle::Unwrap(value.As<Napi::Object>())->table;
  if (!table) throw Napi::Error::New(value.Env(), "the table has been released");
  if (std::ranges::find(tables, table) == tables.end()) tables.push_back(table);
  return &table->objects;
}

// JavaScript's own functions between a path and its bytes. native/path-bytes.ts has the rule.
struct PathConverters {
  Napi::FunctionReference to_bytes, from_bytes;
};

// Decodes a path, or a message that may quote one, by the rule for paths.
Napi::Value FromBytes(Napi::Env env, const std::string &bytes) {
  return env.GetInstanceData<PathConverters>()->from_bytes(
      {Napi::Buffer<char>::Copy(env, bytes.data(), bytes.size())});
}

std::string NameOf(git::Type type) { return std::string(git::kTypeNames[git::TypeIndex(type)]); }

}  // namespace

git::Id ToId(const Napi::Value &value) { return ParseId(value.Env(), TextOrEmpty(value)); }

git::ObjectFormat ToFormat(const Napi::Value &value) {
  return TextOrEmpty(value) == "sha256" ? git::ObjectFormat::kSha256 : git::ObjectFormat::kSha1;
}

void ConvertPathsWith(const Napi::CallbackInfo &info) {
  if (info.Env().GetInstanceData<PathConverters>()) return;
  info.Env().SetInstanceData(new PathConverters{Napi::Persistent(info[0].As<Napi::Function>()),
                                                Napi::Persistent(info[1].As<Napi::Function>())});
}

std::string ToPath(const Napi::Value &value) {
  if (value.IsUndefined()) return {};
  const auto bytes =
      value.Env().GetInstanceData<PathConverters>()->to_bytes({value}).As<Napi::Buffer<char>>();
  return {bytes.Data(), bytes.Length()};
}

uint64_t ToSize(const Napi::Value &value) {
  const int64_t size = value.As<Napi::Number>().Int64Value();
  if (size < 0) throw Napi::RangeError::New(value.Env(), "a size cannot be negative");
  return size;
}

git::Settings ToSettings(const Napi::Value &value) {
  const auto from = value.As<Napi::Object>();
  return {
      .kernel = RunnableKernel(from["kernel"]),
      .detect = from.Get("detect").ToBoolean(),
      .contents = from.Get("contents").ToBoolean(),
      .libdeflate = TextOrEmpty(from["inflater"]) == "libdeflate",
      .threads = std::max(from.Get("threads").As<Napi::Number>().Uint32Value(), 1u),
      .memory = ToSize(from["memory"]),
      .scratch_directory = ToPath(from["scratchDirectory"]),
      .max_objects = ToSize(from["maxObjects"]),
      .max_object_size = ToSize(from["maxObjectSize"]),
      .max_delta_size = ToSize(from["maxDeltaSize"]),
      .max_expanded_size = ToSize(from["maxExpandedSize"]),
  };
}

git::PackFiles ToPackFiles(const Napi::Value &value, Tables &tables) {
  const auto from = value.As<Napi::Object>();
  const Napi::Value format = from["format"];
  return {
      .path = ToPath(from["path"]),
      .start = ToSize(from["start"]),
      .format = format.IsUndefined() ? std::nullopt : std::optional(ToFormat(format)),
      .index_path = ToPath(from["index"]),
      .table = ToTable(from["table"], tables),
      .in_repository = from.Get("inRepository").ToBoolean(),
      .is_promisor = from.Get("promisor").ToBoolean(),
  };
}

git::LooseFiles ToLooseFiles(const Napi::Value &value, Tables &tables) {
  const auto from = value.As<Napi::Object>();
  git::LooseFiles files{ToPath(from["directory"]),
                        ToFormat(from["format"]),
                        {},
                        ToTable(from["table"], tables),
                        !from.Get("invisible").ToBoolean()};
  ForEach(from["ids"], [&](const Napi::Value &id) { files.ids.push_back(TextOrEmpty(id)); });
  return files;
}

void AddHoldings(git::Holdings &holdings, const Napi::Object &from, git::ObjectFormat format) {
  ForEach(from["loose"], [&](const Napi::Value &value) {
    const auto folder = value.As<Napi::Object>();
    std::deque<git::Id> ids;
    ForEach(folder["ids"], [&](const Napi::Value &id) { ids.push_back(ToId(id)); });
    holdings.AddLoose({.path = ToPath(folder["directory"]), .format = format, .is_loose = true},
                      std::move(ids));
  });
  ForEach(from["packs"], [&](const Napi::Value &value) {
    const auto pack = value.As<Napi::Object>();
    const bool is_promisor = pack.Get("promisor").ToBoolean();
    holdings.AddPack({.path = ToPath(pack["path"]), .format = format, .is_promisor = is_promisor},
                     ToPath(pack["index"]));
  });
}

git::NewIndex ToNewIndex(const Napi::Value &value) {
  if (value.IsUndefined()) return {};
  const auto from = value.As<Napi::Object>();
  return {ToPath(from["path"]), ToPath(from["reversePath"])};
}

git::History ToHistory(const Napi::Value &value, Tables &tables) {
  using Value = const Napi::Value &;
  const auto from = value.As<Napi::Object>();
  git::History history{.tables = {}, .is_partial = from.Get("partial").ToBoolean()};
  ForEach(from["tables"], [&](Value table) { history.tables.push_back(ToTable(table, tables)); });
  if (tables.empty()) throw Napi::TypeError::New(value.Env(), "a history needs a table");
  const git::ObjectFormat format = ToFormat(from["format"]);
  ForEach(from["tips"], [&](Value each) {
    const auto types = each.As<Napi::Object>().Get("types").As<Napi::Uint8Array>();
    history.tips.reserve(history.tips.size() + types.ElementLength());
    ForEachId(each.As<Napi::Object>()["ids"], format, [&](size_t position, const git::Id &id) {
      git::Tip &tip = history.tips.emplace_back(git::Tip{id});
      if (position < types.ElementLength() && types[position] != 0)
        tip.type = static_cast<git::Type>(types[position]);
    });
  });
  history.ref_count = std::min<uint64_t>(ToSize(from["refs"]), history.tips.size());
  const auto peeled = from.Get("peeled").As<Napi::Object>();
  const auto positions = peeled.Get("tips").As<Napi::Array>();
  ForEachId(peeled["ids"], format, [&](uint32_t at, const git::Id &id) {
    history.peeled.emplace_back(ToSize(positions.Get(at)), id);
  });
  ForEach(from["grafts"], [&](Value graft) {
    std::vector<git::Id> ids;
    ForEach(graft, [&](Value id) { ids.push_back(ToId(id)); });
    history.grafts[ids.at(0)].assign(ids.begin() + 1, ids.end());
  });
  ForEach(from["asked"], [&](Value id) { history.asked.push_back(ToId(id)); });
  return history;
}

Napi::Array FromNeeds(Napi::Env env, const git::Needs &needs, git::ObjectFormat format) {
  using State = git::Record::State;
  static constexpr const char *kReasons[] = {"missing", "mistyped", "unparsed", "mispeeled",
                                             "asked"};
  Napi::Array list = Napi::Array::New(env);
  for (const git::Need &need : needs.listed) {
    const git::Record &record = need.record;
    Napi::Object item = Napi::Object::New(env);
    item["reason"] = kReasons[static_cast<size_t>(need.reason)];
    item["oid"] = record.id.Hex(format);
    if (record.IsReadable() || record.state == State::kInvisible) {
      const git::Container &container = *record.place.container;
      item["type"] = NameOf(record.type);
      item[container.is_lost      ? "lostCopy"
           : container.is_visible ? "copy"
                                  : "invisibleCopy"] =
          FromBytes(env, container.is_loose ? git::LoosePath(container.path, record.id.Hex(format))
                                            : container.path);
    }
    if (need.wanted_as) item["wantedAs"] = NameOf(*need.wanted_as);
    if (need.tip) item["tip"] = *need.tip;
    if (need.commit) item["commit"] = need.commit->Hex(format);
    if (need.path) item["path"] = FromBytes(env, *need.path);
    list[list.Length()] = item;
  }
  return list;
}

Napi::Object FromFindings(Napi::Env env, git::Findings &findings,
                          std::optional<git::ObjectFormat> format) {
  static constexpr const char *kKinds[] = {"collision", "corrupt", "unchecked", "vanished"};
  Napi::Array list = Napi::Array::New(env);
  for (const git::Finding *each : findings.Listed()) {
    const git::Finding &finding = *each;
    Napi::Object item = Napi::Object::New(env);
    item["kind"] = kKinds[static_cast<size_t>(finding.kind)];
    item["message"] = FromBytes(env, finding.message);
    item["file"] = FromBytes(env, finding.file);
    if (finding.offset) item["offset"] = static_cast<double>(*finding.offset);
    if (!finding.id.empty()) item["oid"] = finding.id;
    if (finding.limit) item["limit"] = finding.limit;
    list[list.Length()] = item;
  }
  Napi::Object result = Napi::Object::New(env);
  if (format) result["format"] = format == git::ObjectFormat::kSha256 ? "sha256" : "sha1";
  if (findings.pack_is_lost) result["lost"] = true;
  result["findings"] = list;
  result["unlisted"] = static_cast<double>(findings.unlisted());
  return result;
}

Napi::Object FromProgress(Napi::Env env, const git::Progress &progress) {
  static constexpr const char *kPhases[] = {"scanning", "resolving", "index", "loose", "refs"};
  Napi::Object result = Napi::Object::New(env);
  result["phase"] = kPhases[static_cast<size_t>(progress.phase.load())];
  result["objects"] = static_cast<double>(progress.objects);
  result["bytesHashed"] = static_cast<double>(progress.bytes_hashed);
  const auto total = static_cast<double>(std::max<uint64_t>(progress.work_total, 1));
  result["fraction"] = std::min(static_cast<double>(progress.work_done) / total, 1.0);
  return result;
}

Napi::Object FromStatistics(Napi::Env env, const git::Session &session) {
  const git::Counts &counts = session.counts;
  Napi::Object result = Napi::Object::New(env);
  const auto set = [&result](const char *name, uint64_t count) {
    result[name] = static_cast<double>(count);
  };
  set("objects", counts.objects);
  set("bytesHashed", counts.bytes_hashed);
  set("bytesShared", counts.bytes_shared);
  set("bytesSpilled", session.storage.bytes_spilled());
  set("blocks", counts.blocks);
  set("tailEntries", counts.tail_entries);
  set("recompressions", counts.recompressions);
  set("attacks", counts.attacks);
  set("inflations", counts.inflations);
  set("duplicates", counts.duplicates);
  set("deepestChain", counts.deepest_chain);
  result["bySize"] = FromNumbers(env, counts.by_size);
  result["byDepth"] = FromNumbers(env, counts.by_depth);

  Napi::Object types = Napi::Object::New(env);
  for (size_t i = 0; i < counts.by_type.size(); i++) {
    types[std::string(git::kTypeNames[i])] = static_cast<double>(counts.by_type[i]);
  }
  result["types"] = types;

  static constexpr const char *kActivities[] = {"reading", "inflating", "deltas",
                                                "hashing", "links",     "other"};
  Napi::Object seconds = Napi::Object::New(env);
  for (size_t i = 0; i < git::kActivityCount; i++) seconds[kActivities[i]] = session.seconds[i];
  result["threadSeconds"] = seconds;
  return result;
}

Napi::Object FromSample(Napi::Env env, const git::Sample &sample) {
  Napi::Uint8Array data = Napi::Uint8Array::New(env, sample.data.size());
  std::copy(sample.data.begin(), sample.data.end(), data.Data());
  Napi::Object result = Napi::Object::New(env);
  result["data"] = data;
  result["lengths"] = FromNumbers(env, sample.lengths);
  return result;
}

}  // namespace binding
