#include "git/receiving/spelling.h"

#include "git/hashing/hasher.h"

namespace git {
namespace {

using Text = std::string_view;

// Each of these takes something from the front of `text`, if it is there.
bool Take(Text &text, Text word) {
  if (!text.starts_with(word)) return false;
  text.remove_prefix(word.size());
  return true;
}

bool TakeRun(Text &text, size_t least, size_t most, auto belongs) {
  const size_t length = std::ranges::find_if_not(text, belongs) - text.begin();
  text.remove_prefix(length);
  return length >= least && length <= most;
}

// "A Name <an@address> 1112911993 -0700", and the end of the line.
bool TakePerson(Text &text) {
  constexpr auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  constexpr auto is_free = [](char c) { return c != '<' && c != '>' && c != '\n'; };
  if (!TakeRun(text, 2, SIZE_MAX, is_free) || *(text.data() - 1) != ' ') return false;
  return Take(text, "<") && TakeRun(text, 0, SIZE_MAX, is_free) && Take(text, "> ") &&
         (Take(text, "0") || TakeRun(text, 1, 10, is_digit)) &&
         (Take(text, " +") || Take(text, " -")) && TakeRun(text, 4, 4, is_digit) &&
         Take(text, "\n");
}

bool IsPlainCommit(Text text, ObjectFormat format) {
  const auto take_id = [&] {
    constexpr auto is_hex = [](char c) { return (c >= '0' && c <= '9') | (c >= 'a' && c <= 'f'); };
    return TakeRun(text, 2 * IdBytes(format), 2 * IdBytes(format), is_hex) && Take(text, "\n");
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
  using Start = std::vector<uint32_t>::const_iterator;

  OutlinedTree(const Object &tree, const Outline &outline, ObjectFormat format)
      : text_(TextOf(tree.content)),
        first_(outline.begin()),
        end_(outline.end() - 1),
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
    Start low = first_;
    for (Start high = end_; low < high;) {
      const Start middle = low + (high - low) / 2;
      if (Key(middle) < twin) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low != end_ && !(twin < Key(low));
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

void Doubts::Add(auto &set, size_t size, auto... parts) {
  constexpr uint64_t kBookkeeping = 96;
  const std::lock_guard lock(mutex_);
  if (bytes_ + size > kMostBytes) is_complete = false;
  if (is_complete && set.emplace(parts...).second) bytes_ += size + kBookkeeping;
}

void Doubts::AddObject(Type type, Text text) { Add(objects, text.size(), type, text); }
void Doubts::AddEntry(Text text) { Add(entries, text.size(), text); }

void Doubts::GiveUp() {
  const std::lock_guard lock(mutex_);
  is_complete = false;
}

bool SpellingTriage::operator()(const Object &object, const Outline &outline,
                                const Changes *changes) const {
  if (object.type == Type::kTree && !reads_trees) return false;
  if (!object.content.data()) return doubts.GiveUp(), false;
  const Text text = TextOf(object.content);
  bool is_plain = object.type == Type::kCommit ? IsPlainCommit(text, format) : !outline.empty();
  std::vector<Text> unusual;
  if (!outline.empty()) {
    // Entries kept from a base that passed are still in order, so only the changes are checked.
    const OutlinedTree entries(object, outline, format);
    for (size_t i = 0; is_plain && i < (changes ? changes->size() : outline.size() - 1); i++) {
      const auto start = outline.begin() + (changes ? (*changes)[i] : i);
      if (!IsPlainName(entries.Key(start).name)) unusual.push_back(entries.Whole(start));
      is_plain = entries.IsPlain(start);
    }
  }
  if (!is_plain) return doubts.AddObject(object.type, text), false;
  for (const Text entry : unusual) doubts.AddEntry(entry);
  return true;
}

}  // namespace git
