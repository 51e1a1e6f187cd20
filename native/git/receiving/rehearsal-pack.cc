#include "git/receiving/rehearsal-pack.h"

#include <random>

#include "git/packs/lookup.h"
#include "git/receiving/entry-writer.h"

namespace git {
namespace {

using Text = std::string_view;

[[noreturn]] void Doubt(std::string reason) { throw Fault{Kind::kUnchecked, std::move(reason)}; }

// An entry's mode and name, with the zero byte that ends them.
Text LabelOf(Text entry) { return entry.substr(0, entry.find('\0') + 1); }

// The salt is a submodule entry with a random id, which git does not follow. Its name is plain, so
// it cannot clash with a doubted entry's.
constexpr Text kSaltName = "salt";
std::string RandomEntry(ObjectFormat format) {
  std::random_device random;
  std::string entry = "160000 " + std::string(kSaltName) + '\0';
  for (size_t i = 0; i < IdBytes(format); i++) entry += static_cast<char>(random());
  return entry;
}

}  // namespace

RehearsalPack::RehearsalPack(const Pack &pack, Doubts &doubts, uint64_t received_end,
                             uint64_t big_file_threshold)
    : pack_(pack), received_end_(received_end) {
  if (!doubts.is_complete) Doubt(Doubts::kTooMany);
  for (const Entry &entry : pack.entries) {
    if (entry.type == Type::kBlob && entry.size > big_file_threshold) big_blobs_.insert(entry.id);
  }
  while (!doubts.objects.empty()) {
    auto [type, text] = std::move(doubts.objects.extract(doubts.objects.begin()).value());
    AddIfReceived(type, std::move(text));
  }
  const std::string salt = RandomEntry(pack.format);
  for (const std::string &entry : doubts.entries) {
    const bool is_first = Text(entry).substr(entry.find(' ') + 1) < kSaltName;
    const std::string text = is_first ? entry + salt : salt + entry;
    made_up_.push_back({entry, text, IdOf(pack.session.settings, pack.format, Type::kTree, text)});
  }
}

// The triage may also have seen a base of a thin pack, or bytes in a blob that look like an object.
void RehearsalPack::AddIfReceived(Type type, std::string text) {
  const Record *record =
      pack_.ledger.table->Find(IdOf(pack_.session.settings, pack_.format, type, text));
  if (!record || !record->IsReadable() || record->place.offset >= received_end_) return;
  const size_t size = text.size();
  if (real_.try_emplace(record->place.offset, type, std::move(text)).second) real_bytes_ += size;
  if (real_bytes_ > Doubts::kMostBytes) Doubt(Doubts::kTooMany);
}

// Whether a tree names a big blob. It tries the bytes after every NUL, so it errs towards true.
bool RehearsalPack::NamesBigBlob(Text tree) const {
  if (big_blobs_.empty()) return false;
  for (size_t zero = 0; (zero = tree.find('\0', zero + 1)) != tree.npos;) {
    const Text id = tree.substr(zero + 1, IdBytes(pack_.format));
    if (big_blobs_.contains(Id::From(BytesOf(id)))) return true;
  }
  return false;
}

void RehearsalPack::Write(const std::string &path) const {
  const File file(path, File::Mode::kCreate);
  Hasher hasher(pack_.session.settings, pack_.format);
  uint64_t size = 0;
  const auto put = [&](Bytes piece) {
    hasher.Update(piece);
    file.Write(std::exchange(size, size + piece.size()), piece);
  };
  put(PackHeader(2, static_cast<uint32_t>(real_.size() + made_up_.size())));
  EntryWriter writer(EntryWriter::kStored, put);
  const auto add = [&](Type type, Text text) {
    // The rehearsal would show git the bytes of a blob that it would otherwise judge by its size.
    if (type == Type::kTree && NamesBigBlob(text)) {
      Doubt("a blob past core.bigFileThreshold is in an unusual tree");
    }
    writer.Add(type, text.size(), [&](const Sink &sink) { sink(BytesOf(text)); });
  };
  for (const auto &[offset, object] : real_) add(object.first, object.second);
  for (const MadeUp &tree : made_up_) add(Type::kTree, tree.text);
  writer.Flush();
  file.Write(size, hasher.Finish().id.Raw(pack_.format));
}

bool RehearsalPack::Revise(const std::set<Id> &mentioned) {
  // If git mentioned a made-up tree, it must see every real tree with that mode and name. If it
  // mentioned an entry's object, such as a `.gitmodules` blob, one real tree with it is enough.
  std::set<std::string, std::less<>> labels, entries;
  for (MadeUp &tree : made_up_) {
    const Text label = LabelOf(tree.entry);
    if (mentioned.contains(tree.id)) labels.emplace(label);
    if (mentioned.contains(Id::From(BytesOf(tree.entry).subspan(label.size()))) &&
        !std::exchange(tree.is_attested, true)) {
      entries.insert(tree.entry);
    }
  }
  if (labels.empty() && entries.empty()) return false;
  if (labels.size() + entries.size() > 64) Doubt(Doubts::kTooMany);

  std::vector<const Record *> trees;
  pack_.ledger.table->ForEach([&](const Record &record) {
    if (record.IsReadable() && record.type == Type::kTree && record.place.offset < received_end_) {
      trees.push_back(&record);
    }
  });
  // Reading in pack order means that a delta's base is usually still in the Lookup's cache.
  std::ranges::sort(trees, {}, [](const Record *record) { return record->place.offset; });
  pack_.session.Run(1, [&](Worker &worker) {
    Lookup lookup(worker, [&](const Id &id) {
      const Record *base = pack_.ledger.table->Find(id);
      return base && base->IsReadable() ? std::optional(base->place) : std::nullopt;
    });
    for (const Record *record : trees) {
      if (labels.empty() && entries.empty()) break;
      const SharedObject tree = lookup.Read(record->id, record->place);
      if (!tree->content.data()) Doubt(Doubts::kTooMany);
      const Text text = TextOf(tree->content);
      // A substring match may be false, but that only shows git one more real tree, which is safe.
      const auto is_in_tree = [&](Text part) { return text.find(part) != text.npos; };
      if (std::erase_if(entries, is_in_tree) > 0 || std::ranges::any_of(labels, is_in_tree)) {
        AddIfReceived(Type::kTree, std::string(text));
      }
    }
  });
  // An entry that is left is in no tree that was received.
  std::erase_if(made_up_, [&](const MadeUp &tree) {
    return labels.contains(LabelOf(tree.entry)) || entries.contains(tree.entry);
  });
  return true;
}

}  // namespace git
