#include "git/links/links.h"

namespace git {
namespace {

// The text from `offset` on, of which a header line or tree entry of up to 1 MiB is sure to be
// whole. Real ones are far shorter.
Text TextAt(HeldBytes &bytes, uint64_t offset) { return TextOf(bytes.From(offset, kMiB)); }

// Takes the line "KEYWORD HEX" from the start of `text`, and moves `offset` past it. git wants
// at least one byte to follow it.
std::optional<Id> TakeIdLine(Text text, Text keyword, ObjectFormat format, uint64_t &offset) {
  const size_t end = keyword.size() + 2 * IdBytes(format);
  if (!text.starts_with(keyword) || text.size() <= end + 1 || text[end] != '\n')
    return std::nullopt;
  offset += end + 1;
  return Id::FromHex(text.substr(keyword.size(), 2 * IdBytes(format)));
}

bool VisitCommit(HeldBytes &bytes, ObjectFormat format, const LinkVisitor &visit) {
  uint64_t offset = 0;
  const std::optional<Id> tree = TakeIdLine(TextAt(bytes, 0), "tree ", format, offset);
  if (!tree) return false;
  visit({*tree, Type::kTree});
  // git takes what is too short to be a whole parent line for the start of the next header.
  constexpr Text kParent = "parent ";
  while (TextAt(bytes, offset).starts_with(kParent) &&
         TextAt(bytes, offset).size() > kParent.size() + 2 * IdBytes(format)) {
    const std::optional<Id> parent = TakeIdLine(TextAt(bytes, offset), kParent, format, offset);
    if (!parent) return false;
    visit({*parent, Type::kCommit});
  }
  return true;
}

bool VisitTag(HeldBytes &bytes, ObjectFormat format, const LinkVisitor &visit) {
  uint64_t offset = 0;
  const std::optional<Id> target = TakeIdLine(TextAt(bytes, 0), "object ", format, offset);
  // git refuses a tag of any type if less than this follows the "object" line.
  if (!target || TextAt(bytes, offset).size() < Text("type blob\ntag x\n").size()) return false;
  for (const Type type : {Type::kCommit, Type::kTree, Type::kBlob, Type::kTag}) {
    const std::string start = "type " + NameOf(type) + "\ntag ";
    if (!TextAt(bytes, offset).starts_with(start)) continue;
    visit({*target, type});
    // The name may be empty, or longer than what is in view, but it must end.
    for (Text rest; !(rest = TextAt(bytes, offset + start.size())).empty(); offset += rest.size()) {
      if (rest.find('\n') != rest.npos) return true;
    }
    break;
  }
  return false;
}

// An octal mode, a space, a name, a zero byte, and a raw id.
struct TreeEntry {
  uint32_t mode = 0;
  Text name;
  Text id;
  size_t length = 0;

  static std::optional<TreeEntry> Parse(Text text, ObjectFormat format) {
    TreeEntry entry;
    size_t space = 0;
    for (; space < text.size() && text[space] >= '0' && text[space] <= '7'; space++) {
      entry.mode = entry.mode << 3 | (text[space] - '0');
    }
    if (space == 0 || space == text.size() || text[space] != ' ') return std::nullopt;
    const size_t zero = text.find('\0', space);
    if (zero == text.npos || zero == space + 1) return std::nullopt;
    entry.length = zero + 1 + IdBytes(format);
    if (entry.length > text.size()) return std::nullopt;
    entry.name = text.substr(space + 1, zero - space - 1);
    entry.id = text.substr(zero + 1, IdBytes(format));
    return entry;
  }

  // Submodules are skipped. git treats every mode but a folder's, file's or symlink's as one.
  void Visit(const LinkVisitor &visit) const {
    const uint32_t kind = mode >> 12 & 017;
    if (kind != 004 && kind != 010 && kind != 012) return;
    visit({Id::From(BytesOf(id)), kind == 004 ? Type::kTree : Type::kBlob, name});
  }
};

template <size_t kStep>
size_t SkipEqual(Text a, Text b, size_t same) {
  const size_t most = std::min(a.size(), b.size());
  while (same + kStep <= most && std::memcmp(&a[same], &b[same], kStep) == 0) same += kStep;
  return same;
}

size_t CommonPrefix(Text a, Text b) {
  // Changed entries come in clusters, so most prefixes are very short.
  constexpr size_t kShort = 64;
  size_t same = SkipEqual<8>(a.substr(0, kShort), b, 0);
  if (same == kShort) same = SkipEqual<8>(a, b, SkipEqual<256>(a, b, same));
  return SkipEqual<1>(a, b, same);
}

// A cursor in a tree's previous version, which advances along with the tree being parsed. Bytes are
// skipped only where they equal whole known entries, so a misplaced cursor never loses a link.
class KnownEntries {
 public:
  KnownEntries(const KnownTree &known, ObjectFormat format)
      : text_(known.object->content.text()),
        format_(format),
        next_(known.parse->outline.begin()),
        end_(known.parse->outline.end() - 1) {}

  // Returns the length of the known entries that `text`, which is at `offset`, starts with.
  size_t Skip(Text text, uint32_t offset, Outline &outline) {
    const uint32_t from = *next_;
    const size_t same = CommonPrefix(text, text_.substr(from));
    if (next_ == end_ || from + same < next_[1]) return 0;
    const auto last = std::upper_bound(next_, end_ + 1, from + same) - 1;
    const auto added = outline.insert(outline.end(), next_, last);
    if (const uint32_t shift = offset - from) {
      std::for_each(added, outline.end(), [shift](uint32_t &start) { start += shift; });
    }
    next_ = last;
    return *last - from;
  }

  void MovePast(Text name) {
    while (next_ != end_ && TreeEntry::Parse(text_.substr(*next_), format_)->name <= name) ++next_;
  }

 private:
  const Text text_;
  const ObjectFormat format_;
  Outline::const_iterator next_;
  const Outline::const_iterator end_;
};

}  // namespace

bool ForEachLink(const Session &session, const Object &object, ObjectFormat format,
                 const LinkVisitor &visit, Outline *outline, const KnownTree &known,
                 Changes *changes) {
  HeldBytes bytes(session, object.content);
  if (object.type == Type::kCommit) return VisitCommit(bytes, format, visit);
  if (object.type == Type::kTag) return VisitTag(bytes, format, visit);
  if (object.type == Type::kBlob) return true;

  // Only a tree in memory gets an outline, since only then are its offsets sure to fit 32 bits.
  if (!object.content.data()) outline = nullptr;
  std::optional<KnownEntries> repeats;
  if (outline && known.object && !known.parse->outline.empty()) {
    repeats.emplace(known, format);
    outline->reserve(known.parse->outline.size() + 1);
  }
  for (uint64_t offset = 0;;) {
    if (repeats) offset += repeats->Skip(TextAt(bytes, offset), offset, *outline);
    if (outline) outline->push_back(offset);
    if (offset == object.content.size()) return true;
    const std::optional<TreeEntry> entry = TreeEntry::Parse(TextAt(bytes, offset), format);
    if (!entry) break;
    entry->Visit(visit);
    if (changes && outline) changes->push_back(outline->size() - 1);
    offset += entry->length;
    if (repeats) repeats->MovePast(entry->name);
  }
  if (outline) outline->clear();
  return false;
}

}  // namespace git
