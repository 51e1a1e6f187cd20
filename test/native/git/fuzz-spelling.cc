// The triage for spelling. It must pass just what a slow reading of "plain" does, also when it
// looks only at how a tree differs from its base.
#include <regex>

#include "fuzz.h"
#include "git/hashing/intake.h"
#include "git/receiving/spelling.h"

namespace {

using git::Type;
constexpr auto kFormat = git::ObjectFormat::kSha1;

git::Base Triage(git::Session &session, const std::string &text, Type type, const git::Base *base,
                 git::Doubts &doubts) {
  git::Base object{{git::Content(session.storage, text.size()), type}};
  std::ranges::copy(text, object.content.data());
  git::ObjectTable table;
  git::Ledger ledger(&table, {"", kFormat});
  ledger.triage = git::SpellingTriage{kFormat, true, doubts};
  git::Worker worker(session);
  git::LinkWriter(worker, ledger)
      .Note(object, 0, object.parse, {base, base ? &base->parse : nullptr});
  return object;
}

bool IsPlainCommit(const std::string &text) {
  static const std::string person = "[^<>\n]+ <[^<>\n]*> (0|[1-9][0-9]{0,9}) [-+][0-9]{4}\n";
  static const std::regex header(
      "tree [0-9a-f]{40}\n(parent [0-9a-f]{40}\n)*author " + person + "committer " + person +
      "((gpgsig|gpgsig-sha256|mergetag|encoding|change-id) [^\n]*\n( [^\n]*\n)*)*\n");
  return text.find('\0') == text.npos &&
         std::regex_search(text, header, std::regex_constants::match_continuous);
}

// Also asserts that each entry with an odd name is among the doubts, if the tree is plain.
bool IsPlainTree(const std::string &text, const git::Doubts &doubts) {
  static const std::set<std::string> modes = {"100644", "100755", "120000", "160000", "40000"};
  std::set<std::string> names, odd;
  std::string last_key;
  for (size_t at = 0, zero; at < text.size(); at = zero + 21) {
    const size_t space = text.find(' ', at);
    zero = text.find('\0', at);
    if (zero == text.npos || space > zero || zero + 21 > text.size()) return false;
    const std::string mode = text.substr(at, space - at);
    const std::string name = text.substr(space + 1, zero - space - 1);
    const std::string key = name + (mode == "40000" ? "/" : "");
    if (!modes.contains(mode) || name.empty() || name.find('/') != name.npos ||
        !names.insert(name).second || key <= std::exchange(last_key, key) ||
        text.substr(zero + 1, 20) == std::string(20, '\0')) {
      return false;
    }
    if (name[0] == '.' || (name[0] & 0x80) || name.find_first_of("\\~") != name.npos) {
      odd.insert(text.substr(at, zero + 21 - at));
    }
  }
  for (const std::string &entry : odd) assert(doubts.entries.contains(entry));
  return true;
}

// By their place in a tree. Short names of few letters make twins and near twins likely.
using Entries = std::map<std::string, std::string>;

std::string AddEntries(FuzzedDataProvider &input, Entries &entries) {
  for (int left = input.ConsumeIntegralInRange(0, 10); left > 0; left--) {
    std::string name;
    for (int length = input.ConsumeIntegralInRange(1, 3); length > 0; length--) {
      name += input.PickValueInArray({'a', 'a', 'a', '.', '-', '0', '~', '\xe9'});
    }
    const std::string mode = input.PickValueInArray({"100644 ", "40000 ", "160000 "});
    const std::string key = name + (mode[0] == '4' ? "/" : "");
    if (entries.erase(key)) continue;
    entries[key] = mode + name + '\0' + std::string(20, input.ConsumeIntegral<char>() ^ 1);
  }
  std::string text;
  for (const auto &[key, entry] : entries) text += entry;
  return text;
}

std::string Damaged(FuzzedDataProvider &input, const std::string &text) {
  fuzz::Buffer bytes(text.begin(), text.end());
  if (input.ConsumeBool()) fuzz::Damage(input, bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  git::Session session(fuzz::DefaultSettings());
  git::Doubts doubts;
  const auto check = [&](const git::Base &object, const std::string &text, bool is_plain) {
    assert(object.parse.has_passed == is_plain);
    assert(is_plain || doubts.objects.contains({object.type, text}));
  };
  if (input.ConsumeBool()) {
    const std::string id(40, 'a'), person = " A B <c@d> 1234567890 +0100\n";
    const std::string text = Damaged(input, "tree " + id + "\nparent " + id + "\nauthor" + person +
                                                "committer" + person + "gpgsig x\n y\n\nWhy\n");
    check(Triage(session, text, Type::kCommit, nullptr, doubts), text, IsPlainCommit(text));
    return 0;
  }
  Entries entries;
  const std::string first = Damaged(input, AddEntries(input, entries));
  const git::Base base = Triage(session, first, Type::kTree, nullptr, doubts);
  check(base, first, IsPlainTree(first, doubts));
  const std::string second = Damaged(input, AddEntries(input, entries));
  const git::Base changed = Triage(session, second, Type::kTree, &base, doubts);
  check(changed, second, IsPlainTree(second, doubts));
  return 0;
}
