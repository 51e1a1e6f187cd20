// The small pack on which the real git judges what the triage has set aside.
//
// It holds each doubtful object, and a made-up tree for each entry with an unusual name. A made-up
// tree has a random id, so that no skip list can excuse it. When git says anything about one, the
// real trees with that entry take its place. So in the end every word of git's is about the real
// pack, and can be passed on.
#pragma once

#include <map>
#include <random>

#include "git/packs/lookup.h"
#include "git/packs/pack.h"
#include "git/receiving/entry-writer.h"
#include "git/receiving/spelling.h"

namespace git {

// Every failure is thrown as a Fault or a FileFault.
class RehearsalPack {
 public:
  // Writes the small pack to `path`. `pack` must be resolved. Its entries from `received_end` on
  // are the bases of a thin pack, which git would not judge. Nor would git look at the bytes of a
  // blob that is larger than `big_file_threshold`.
  RehearsalPack(std::string path, const Pack &pack, Doubts &doubts, uint64_t received_end,
                uint64_t big_file_threshold)
      : path_(std::move(path)), pack_(pack), received_end_(received_end) {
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
      made_up_.push_back(
          {entry, text, IdOf(pack.session.settings, pack.format, Type::kTree, text)});
    }
    Write();
  }

  // Takes the ids that git's messages mentioned, and swaps made-up trees for real ones. Returns
  // whether it has written the pack anew, so that git must judge it again.
  bool Revise(const std::set<Id> &mentioned) {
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
      if (record.type == Type::kTree && IsReceived(record)) trees.push_back(&record);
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
        const Text text = tree->content.text();
        // A false match of a substring is safe, since it only shows git one more real tree.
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
    Write();
    return true;
  }

 private:
  struct MadeUp {
    std::string entry, text;
    Id id;
    bool is_attested = false;  // a real tree with the entry is in the rehearsal too
  };

  void Write() const {
    const File file(path_, File::Mode::kCreate);
    WriteWithTrailer(pack_.session, file, pack_.format, [this](const Sink &put) {
      put(PackHeader(2, static_cast<uint32_t>(real_.size() + made_up_.size())));
      EntryWriter writer(Z_NO_COMPRESSION, put);
      const auto add = [&](Type type, Text text) {
        // The rehearsal would show git the bytes of a blob that it would otherwise judge by size.
        if (type == Type::kTree && NamesBigBlob(text)) {
          Doubt("a blob past core.bigFileThreshold is in an unusual tree");
        }
        writer.Add(type, text.size(), [&](const Sink &sink) { sink(BytesOf(text)); });
      };
      for (const auto &[offset, object] : real_) add(object.first, object.second);
      for (const MadeUp &tree : made_up_) add(Type::kTree, tree.text);
      writer.Flush();
    });
  }

  // An entry's mode and name, with the zero byte that ends them.
  static Text LabelOf(Text entry) { return entry.substr(0, entry.find('\0') + 1); }

  // The salt is a submodule entry with a random id, which git does not follow. Its name is plain,
  // so it cannot clash with a doubted entry's.
  static constexpr Text kSaltName = "salt";
  static std::string RandomEntry(ObjectFormat format) {
    std::random_device random;
    std::string entry = "160000 " + std::string(kSaltName) + '\0';
    for (size_t i = 0; i < IdBytes(format); i++) entry += static_cast<char>(random());
    return entry;
  }

  bool IsReceived(const Record &record) const {
    return record.IsReadable() && record.place.offset < received_end_;
  }

  // The triage may also have seen a thin pack's base, or bytes in a blob that look like an object.
  void AddIfReceived(Type type, std::string text) {
    const Record *record =
        pack_.ledger.table->Find(IdOf(pack_.session.settings, pack_.format, type, text));
    if (!record || !IsReceived(*record)) return;
    const size_t size = text.size();
    if (real_.try_emplace(record->place.offset, type, std::move(text)).second) real_bytes_ += size;
    if (real_bytes_ > Doubts::kMostBytes) Doubt(Doubts::kTooMany);
  }

  // Whether a tree names a big blob. It tries the bytes after every NUL, so it errs towards true.
  bool NamesBigBlob(Text tree) const {
    if (big_blobs_.empty()) return false;
    for (size_t zero = 0; (zero = tree.find('\0', zero + 1)) != tree.npos;) {
      const Text id = tree.substr(zero + 1, IdBytes(pack_.format));
      if (big_blobs_.contains(Id::From(BytesOf(id)))) return true;
    }
    return false;
  }

  const std::string path_;
  const Pack &pack_;
  const uint64_t received_end_;
  std::set<Id> big_blobs_;
  std::map<uint64_t, std::pair<Type, std::string>> real_;  // by offset, which is git's order too
  uint64_t real_bytes_ = 0;
  std::vector<MadeUp> made_up_;
};

}  // namespace git
