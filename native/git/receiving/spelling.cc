#include "git/receiving/spelling.h"

#include "git/hashing/hasher.h"

namespace git {
namespace {

// Each of these takes something from the front of `text`, if it is there.
bool Take(Text &text, Text word) {
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

bool TakeWhile(Text &text, size_t least, size_t most, auto belongs) {
  const size_t length = std::ranges::find_if_not(text, belongs) - text.begin();
  text.remove_prefix(length);
  return length >= least && length <= most;
}

// "A Name <an@address> 1112911993 -0700", and the end of the line.
bool TakePerson(Text &text) {
  constexpr auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  constexpr auto is_free = [](char c) { return c != '<' && c != '>' && c != '\n'; };
  if (!TakeWhile(text, 2, SIZE_MAX, is_free) || *(text.data() - 1) != ' ') return false;
  return Take(text, "<") && TakeWhile(text, 0, SIZE_MAX, is_free) && Take(text, "> ") &&
         (Take(text, "0") || TakeWhile(text, 1, 10, is_digit)) &&
         (Take(text, " +") || Take(text, " -")) && TakeWhile(text, 4, 4, is_digit) &&
         Take(text, "\n");
}

bool IsPlainCommit(Text text, ObjectFormat format) {
  const auto take_id = [&] {
    constexpr auto is_hex = [](char c) { return (c >= '0' && c <= '9') | (c >= 'a' && c <= 'f'); };
    return TakeWhile(text, 2 * IdBytes(format), 2 * IdBytes(format), is_hex) && Take(text, "\n");
  };
  const auto take_line = [&] {
    const size_t end = text.find('\n');
    if (end != text.npos) text.remove_prefix(end + 1);
    return end != text.npos;
  };
  if (text.find('\0') != text.npos || !Take(text, "tree ") || !take_id()) return false;
  while (Take(text, "parent ")) {
    if (!take_id()) return false;
  }
  if (!Take(text, "author ") || !TakePerson(text)) return false;
  if (!Take(text, "committer ") || !TakePerson(text)) return false;
  while (Take(text, "gpgsig ") || Take(text, "gpgsig-sha256 ") || Take(text, "mergetag ") ||
         Take(text, "encoding ") || Take(text, "change-id ")) {
    do {
      if (!take_line()) return false;
    } while (Take(text, " "));
  }
  return Take(text, "\n");
}

// Whether no file system could take this name for ".git", ".gitmodules" or another dot file.
bool IsPlainName(Text name) {
  constexpr size_t kLongest = 255;
  return name.size() <= kLongest && name[0] != '.' && static_cast<uint8_t>(name[0]) < 0x80 &&
         std::ranges::none_of(name, [](char c) { return c == '\\' || c == '~'; });
}

// What a tree is sorted by: the name, with a slash after a folder's.
struct SortKey {
  Text name;
  bool is_folder;

  bool operator<(const SortKey &other) const {
    const size_t common = std::min(name.size(), other.name.size());
    const int order = std::memcmp(name.data(), other.name.data(), common);
    return order != 0 ? order < 0 : At(common) < other.At(common);
  }
  uint8_t At(size_t i) const { return i < name.size() ? name[i] : is_folder ? '/' : 0; }
};

// The entries of a tree that could be parsed, by their starts in its outline.
class OutlinedTree {
 public:
  using Start = const uint32_t *;

  OutlinedTree(const Object &tree, const Outline &outline, ObjectFormat format)
      : text_(tree.content.text()),
        first_(&outline.front()),
        end_(&outline.back()),
        id_bytes_(IdBytes(format)) {}

  Text Whole(Start start) const { return text_.substr(*start, start[1] - *start); }

  SortKey Key(Start start) const {
    Text entry = Whole(start);
    entry.remove_suffix(1 + id_bytes_);
    return {entry.substr(entry.find(' ') + 1), entry[0] == '4'};
  }

  // Whether an entry's mode, id and sort order are the usual ones. IsPlainName() checks its name.
  bool IsPlain(Start start) const {
    Text entry = Whole(start);
    if (!Take(entry, "100644 ") && !Take(entry, "40000 ") && !Take(entry, "100755 ") &&
        !Take(entry, "120000 ") && !Take(entry, "160000 ")) {
      return false;
    }
    const SortKey key = Key(start);
    if (key.name.find('/') != Text::npos) return false;
    if (entry.find_first_not_of('\0', key.name.size()) == Text::npos) return false;
    // A file and a folder with the same name may sort apart, but names between them start with it.
    if (start != first_) {
      const SortKey before = Key(start - 1);
      if (!(before < key)) return false;
      if (key.is_folder && before.name.starts_with(key.name) && HasTwin(key)) return false;
    }
    if (start + 1 == end_) return true;
    const SortKey after = Key(start + 1);
    return key < after && !(!key.is_folder && after.name.starts_with(key.name) && HasTwin(key));
  }

 private:
  // Whether a file and a folder share this name. It assumes order, which IsPlain() checks too.
  bool HasTwin(const SortKey &key) const {
    const SortKey twin{key.name, !key.is_folder};
    const auto is_before = [&](const uint32_t &start) { return Key(&start) < twin; };
    const Start found = std::partition_point(first_, end_, is_before);
    return found != end_ && !(twin < Key(found));
  }

  const Text text_;
  const Start first_, end_;
  const size_t id_bytes_;
};

}  // namespace

Id IdOf(const Settings &settings, ObjectFormat format, Type type, Text text) {
  Hasher hasher(settings, format);
  hasher.Update(ObjectHeader(type, text.size()).bytes());
  hasher.Update(BytesOf(text));
  return hasher.Finish().id;
}

bool SpellingTriage::operator()(const Object &object, const Outline &outline,
                                const Changes *changes) const {
  if (object.type == Type::kTree && !reads_trees) return false;
  if (!object.content.data()) {
    doubts.is_complete = false;
    return false;
  }
  const Text text = object.content.text();
  bool is_plain = object.type == Type::kCommit ? IsPlainCommit(text, format) : !outline.empty();
  std::vector<Text> unusual;
  if (!outline.empty()) {
    // Entries kept from a base that passed are still in order, so only the changes are checked.
    const OutlinedTree entries(object, outline, format);
    for (size_t i = 0; is_plain && i < (changes ? changes->size() : outline.size() - 1); i++) {
      const auto start = &outline[changes ? (*changes)[i] : i];
      if (!IsPlainName(entries.Key(start).name)) unusual.push_back(entries.Whole(start));
      is_plain = entries.IsPlain(start);
    }
  }
  if (is_plain) {
    for (const Text entry : unusual) doubts.Add(doubts.entries, entry.size(), entry);
  } else {
    doubts.Add(doubts.objects, text.size(), object.type, text);
  }
  return is_plain;
}

}  // namespace git
