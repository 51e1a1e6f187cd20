// Any commit, tag or tree. Its links are the same in memory and in the scratch file, and those that
// are skipped for a known tree are that tree's.
#include <set>

#include "fuzz.h"
#include "git/links/links.h"

namespace {

using fuzz::Buffer;
using Links = std::set<std::tuple<git::Id, git::Type, std::string>>;

struct Parsed {
  Parsed(git::Session &session, const Buffer &bytes, git::Type type, git::ObjectFormat format,
         const Parsed *previous = nullptr)
      : object{git::Content(session.storage, bytes.size()), type} {
    object.content.Append(bytes);
    sound = git::ForEachLink(
        session, object, format,
        [&](const git::Link &link) { links.emplace(link.id, link.type, link.name); },
        &parse.outline,
        previous ? git::KnownTree{&previous->object, &previous->parse} : git::KnownTree{});
  }

  git::Object object;
  git::Parse parse;
  Links links;
  bool sound;
};

Buffer MakeObject(FuzzedDataProvider &input, git::Type type, git::ObjectFormat format) {
  const size_t id_bytes = git::IdBytes(format);
  const std::string hex(2 * id_bytes, 'a');
  std::string text = type == git::Type::kCommit ? "tree " + hex + "\nparent " + hex + "\n\n"
                     : type == git::Type::kTag  ? "object " + hex + "\ntype tree\ntag v\n"
                                                : "";
  for (int left = input.ConsumeIntegralInRange(0, 40); left > 0 && type == git::Type::kTree;
       left--) {
    text += input.PickValueInArray({"100644 ", "40000 ", "120000 ", "160000 "});
    text += std::string(input.ConsumeIntegralInRange(1, 3), 'z' - left) + '\0';
    text += std::string(id_bytes, input.ConsumeIntegral<char>());
  }
  return {text.begin(), text.end()};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  const git::ObjectFormat format = fuzz::TakeFormat(input);
  const git::Type type =
      input.PickValueInArray({git::Type::kTree, git::Type::kCommit, git::Type::kTag});
  git::Settings settings = fuzz::DefaultSettings();
  git::Session roomy(settings);
  settings.memory = 0;
  git::Session cramped(settings);

  Buffer bytes = MakeObject(input, type, format);
  const Parsed previous(roomy, bytes, type, format);
  assert(previous.sound);
  const size_t from = input.ConsumeIntegralInRange<size_t>(0, bytes.size());
  bytes.erase(bytes.begin() + from,
              bytes.begin() + input.ConsumeIntegralInRange(from, bytes.size()));
  if (input.ConsumeBool()) fuzz::Append(bytes, MakeObject(input, type, format));
  fuzz::Damage(input, bytes);

  const Parsed whole(roomy, bytes, type, format), spilled(cramped, bytes, type, format);
  assert(spilled.sound == whole.sound && spilled.links == whole.links);
  const Parsed changes(roomy, bytes, type, format, &previous);
  assert(changes.sound == whole.sound && changes.parse.outline == whole.parse.outline);
  for (const auto &link : whole.links)
    assert(changes.links.contains(link) || previous.links.contains(link));
  for (const auto &link : changes.links) assert(whole.links.contains(link));
  return 0;
}
