// The git reader's arguments and results, from and to JavaScript. native/git.ts has their types.
#pragma once

#include <shared_mutex>

#include "binding/modules.h"
#include "git/tasks/tasks.h"
#include "git/walks/reachability.h"

namespace binding {

// The functions of native/path-bytes.ts that convert between a path and its bytes.
struct PathConverters {
  Napi::FunctionReference to_bytes, from_bytes;
};

// An object store's table. JavaScript and each task that uses it keep it alive.
struct Table {
  git::ObjectTable objects;
  std::shared_mutex mutex;  // a task that adds objects locks it exclusively
};

// ObjectTable in native/git.ts.
struct TableHandle : Napi::ObjectWrap<TableHandle> {
  using ObjectWrap::ObjectWrap;
  void Release(const Info &) { table.reset(); }

  std::shared_ptr<Table> table = std::make_shared<Table>();
};

// Gathers the tables that a task's arguments name. Tasks lock them in this set's order, so that no
// two wait for each other.
using Tables = std::set<std::shared_ptr<Table>>;

inline git::ObjectTable *ToTable(Napi::Value value, Tables &tables) {
  if (value.IsUndefined()) return nullptr;
  const std::shared_ptr<Table> &table = TableHandle::Unwrap(value.As<Napi::Object>())->table;
  if (!table) throw Napi::Error::New(value.Env(), "the table has been released");
  tables.insert(table);
  return &table->objects;
}

inline std::string ToText(Napi::Value value) {
  return value.IsUndefined() ? std::string() : value.As<Napi::String>();
}

inline std::string ToPath(Napi::Value value) {
  if (value.IsUndefined()) return {};
  const Napi::FunctionReference &convert = value.Env().GetInstanceData<PathConverters>()->to_bytes;
  const auto bytes = convert({value}).As<Napi::Buffer<char>>();
  return {bytes.Data(), bytes.Length()};
}

inline uint64_t ToSize(Napi::Value value) {
  const int64_t size = value.As<Napi::Number>().Int64Value();
  if (size < 0) throw Napi::RangeError::New(value.Env(), "a size cannot be negative");
  return size;
}

inline git::ObjectFormat ToFormat(Napi::Value value) {
  return ToText(value) == "sha256" ? git::ObjectFormat::kSha256 : git::ObjectFormat::kSha1;
}

inline git::Id ToId(Napi::Value value) {
  const std::optional<git::Id> id = git::Id::FromHex(ToText(value));
  if (!id) throw Napi::TypeError::New(value.Env(), "an object id must be 40 or 64 hex digits");
  return *id;
}

// Calls visit(position, id) for each of the ids that lie side by side in a Buffer.
void ForEachId(Napi::Value value, git::ObjectFormat format, auto visit) {
  const auto bytes = value.As<Napi::Uint8Array>();
  const size_t size = git::IdBytes(format);
  for (size_t i = 0; i < bytes.ElementLength() / size; i++) {
    visit(i, git::Id::From({bytes.Data() + i * size, size}));
  }
}

inline git::Settings ToSettings(Napi::Value value) {
  const auto from = value.As<Napi::Object>();
  return {.kernel = RunnableKernel(from["kernel"]),
          .detect = from.Get("detect").ToBoolean(),
          .contents = from.Get("contents").ToBoolean(),
          .libdeflate = ToText(from["inflater"]) == "libdeflate",
          .threads = std::max(from.Get("threads").As<Napi::Number>().Uint32Value(), 1u),
          .memory = ToSize(from["memory"]),
          .scratch_directory = ToPath(from["scratchDirectory"]),
          .max_objects = ToSize(from["maxObjects"]),
          .max_object_size = ToSize(from["maxObjectSize"]),
          .max_delta_size = ToSize(from["maxDeltaSize"]),
          .max_expanded_size = ToSize(from["maxExpandedSize"])};
}

inline git::PackFiles ToPackFiles(Napi::Value value, Tables &tables) {
  const auto from = value.As<Napi::Object>();
  const Napi::Value format = from["format"];
  return {.path = ToPath(from["path"]),
          .start = ToSize(from["start"]),
          .format = format.IsUndefined() ? std::nullopt : std::optional(ToFormat(format)),
          .index_path = ToPath(from["index"]),
          .table = ToTable(from["table"], tables),
          .in_repository = from.Get("inRepository").ToBoolean(),
          .is_promisor = from.Get("promisor").ToBoolean()};
}

inline git::NewIndex ToNewIndex(Napi::Value value) {
  if (value.IsUndefined()) return {};
  const auto from = value.As<Napi::Object>();
  return {ToPath(from["path"]), ToPath(from["reversePath"])};
}

inline git::LooseFiles ToLooseFiles(Napi::Value value, Tables &tables) {
  const auto from = value.As<Napi::Object>();
  return {ToPath(from["directory"]), ToFormat(from["format"]), ToAll(from["ids"], ToText),
          ToTable(from["table"], tables), !from.Get("invisible").ToBoolean()};
}

inline std::shared_ptr<git::Holdings> ToHoldings(Napi::Value value, git::ObjectFormat format) {
  const auto from = value.As<Napi::Object>();
  const auto holdings = std::make_shared<git::Holdings>();
  holdings->folders = ToAll<std::deque>(from["loose"], [&](Napi::Value each) {
    const auto folder = each.As<Napi::Object>();
    std::deque<git::Id> ids = ToAll<std::deque>(folder["ids"], ToId);
    std::sort(ids.begin(), ids.end());
    return git::Holdings::Folder{{ToPath(folder["directory"]), format, true}, std::move(ids)};
  });
  std::erase_if(holdings->folders, [](const auto &folder) { return folder.ids.empty(); });
  holdings->packs = ToAll<std::deque>(from["packs"], [&](Napi::Value each) {
    const auto pack = each.As<Napi::Object>();
    git::Container container{ToPath(pack["path"]), format};
    container.is_promisor = pack.Get("promisor").ToBoolean();
    return git::Holdings::IndexedPack{container, ToPath(pack["index"])};
  });
  return holdings;
}

inline git::History ToHistory(const Napi::Object &from, Tables &tables) {
  const auto to_table = [&](Napi::Value each) -> const auto * { return ToTable(each, tables); };
  git::History history{.tables = ToAll(from["tables"], to_table),
                       .is_partial = from.Get("partial").ToBoolean(),
                       .asked = ToAll(from["asked"], ToId)};
  if (tables.empty()) throw Napi::TypeError::New(from.Env(), "a history needs a table");
  const git::ObjectFormat format = ToFormat(from["format"]);
  const auto all_tips = from.Get("tips").As<Napi::Array>();
  for (uint32_t i = 0; i < all_tips.Length(); i++) {
    const auto tips = all_tips.Get(i).As<Napi::Object>();
    const auto types = tips.Get("types").As<Napi::Uint8Array>();
    history.tips.reserve(history.tips.size() + types.ElementLength());
    ForEachId(tips["ids"], format, [&](size_t at, const git::Id &id) {
      git::Tip &tip = history.tips.emplace_back(git::Tip{id});
      if (at < types.ElementLength() && types[at] != 0) tip.type = git::Type{types[at]};
    });
  }
  history.ref_count = std::min<uint64_t>(ToSize(from["refs"]), history.tips.size());
  const auto peeled = from.Get("peeled").As<Napi::Object>();
  const std::vector<uint64_t> positions = ToAll(peeled["tips"], ToSize);
  ForEachId(peeled["ids"], format, [&](size_t at, const git::Id &id) {
    history.peeled.emplace_back(positions.at(at), id);
  });
  for (const auto &ids : ToAll(from["grafts"], [](Napi::Value ids) { return ToAll(ids, ToId); })) {
    history.grafts[ids.at(0)].assign(ids.begin() + 1, ids.end());
  }
  return history;
}

// Decodes a path, or a message that may quote one, by the rule for paths.
inline Napi::Value FromBytes(Napi::Env env, const std::string &bytes) {
  const Napi::FunctionReference &convert = env.GetInstanceData<PathConverters>()->from_bytes;
  return convert({Napi::Buffer<char>::Copy(env, bytes.data(), bytes.size())});
}

inline Napi::Object FromNeed(Napi::Env env, git::ObjectFormat format, const git::Need &need) {
  constexpr std::array kReasons = {"missing", "mistyped", "unparsed", "mispeeled", "asked"};
  const git::Record &record = need.record;
  const std::string id = record.id.Hex(format);
  Napi::Object item = Napi::Object::New(env);
  item["reason"] = kReasons[static_cast<size_t>(need.reason)];
  item["oid"] = id;
  if (record.IsReadable() || record.state == git::Record::State::kInvisible) {
    const git::Container &in = *record.place.container;
    const char *const copy = in.is_visible ? "copy" : "invisibleCopy";
    item["type"] = git::NameOf(record.type);
    item[in.is_lost ? "lostCopy" : copy] =
        FromBytes(env, in.is_loose ? git::LoosePath(in.path, id) : in.path);
  }
  if (need.wanted_as) item["wantedAs"] = git::NameOf(*need.wanted_as);
  if (need.tip) item["tip"] = *need.tip;
  if (need.commit) item["commit"] = need.commit->Hex(format);
  if (need.path) item["path"] = FromBytes(env, *need.path);
  return item;
}

inline Napi::Object FromFinding(Napi::Env env, const git::Finding *finding) {
  constexpr std::array kKinds = {"collision", "corrupt", "unchecked", "vanished"};
  Napi::Object item = Napi::Object::New(env);
  item["kind"] = kKinds[static_cast<size_t>(finding->kind)];
  item["message"] = FromBytes(env, finding->message);
  item["file"] = FromBytes(env, finding->file);
  if (finding->offset) item["offset"] = *finding->offset;
  if (!finding->id.empty()) item["oid"] = finding->id;
  if (finding->limit) item["limit"] = finding->limit;
  return item;
}

inline Napi::Object FromFindings(Napi::Env env, git::Findings &findings) {
  Napi::Object result = Napi::Object::New(env);
  if (findings.pack_is_lost) result["lost"] = true;
  result["findings"] = FromAll(env, findings.Listed(), std::bind_front(FromFinding, env));
  result["unlisted"] = findings.unlisted();
  return result;
}

inline Napi::Object FromProgress(Napi::Env env, const git::Progress &progress) {
  constexpr std::array kPhases = {"scanning", "resolving", "index", "loose", "refs"};
  Napi::Object result = Napi::Object::New(env);
  result["phase"] = kPhases[static_cast<size_t>(progress.phase.load())];
  result["objects"] = progress.objects.load();
  result["bytesHashed"] = progress.bytes_hashed.load();
  result["fraction"] = std::min(progress.work_done / std::max<double>(progress.work_total, 1), 1.0);
  return result;
}

inline Napi::Object FromStatistics(Napi::Env env, const git::Session &session) {
  const auto by_name = [env](const auto &names, const auto &numbers) {
    Napi::Object object = Napi::Object::New(env);
    for (size_t i = 0; i < numbers.size(); i++) object[std::string(names[i])] = numbers[i];
    return object;
  };
  const std::array activities = {"reading", "inflating", "deltas", "hashing", "links", "other"};
  const git::Counts &counts = session.counts;
  Napi::Object result = Napi::Object::New(env);
  result["objects"] = counts.objects;
  result["bytesHashed"] = counts.bytes_hashed;
  result["bytesShared"] = counts.bytes_shared;
  result["bytesSpilled"] = session.storage.bytes_spilled.load();
  result["blocks"] = counts.blocks;
  result["tailEntries"] = counts.tail_entries;
  result["recompressions"] = counts.recompressions;
  result["attacks"] = counts.attacks;
  result["inflations"] = counts.inflations;
  result["duplicates"] = counts.duplicates;
  result["deepestChain"] = counts.deepest_chain;
  result["bySize"] = FromAll(env, counts.by_size);
  result["byDepth"] = FromAll(env, counts.by_depth);
  result["types"] = by_name(git::kTypeNames, counts.by_type);
  result["threadSeconds"] = by_name(activities, session.seconds);
  return result;
}

}  // namespace binding
