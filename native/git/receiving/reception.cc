#ifndef _WIN32

#include "git/receiving/reception.h"

#include <bit>

#include "git/packs/passes.h"
#include "git/receiving/entry-writer.h"

namespace git {

Reception::Reception(Settings settings, Delivery given)
    : session(std::move(settings)),
      delivery(std::move(given)),
      arrival(session, delivery.path, delivery.bell),
      pack_(session, arrival.file(), delivery.format, delivery.count, findings) {
  if (!delivery.parses) return;
  pack_.ledger = {&table_, {delivery.path, delivery.format}};
  const SpellingTriage triage{delivery.format, delivery.checks_spelling, doubts_};
  pack_.ledger.triage = [=, this](const Object &object, const Outline &outline, auto *changes) {
    if (!delivery.shallow.empty() && object.type != Type::kTree) NoteParents(object);
    return triage(object, outline, changes);
  };
}

// Records the commits that a tag or a non-shallow commit links to. A shallow commit's parents may
// be absent, and the object table does not say which object a link came from.
void Reception::NoteParents(const Object &object) {
  if (object.type == Type::kCommit && object.content.data()) {
    const Id id = IdOf(session.settings, delivery.format, object.type, TextOf(object.content));
    if (delivery.shallow.contains(id)) return;
  }
  ForEachLink(session, object, delivery.format, [this](const Link &link) {
    const std::lock_guard lock(parents_mutex_);
    if (link.type == Type::kCommit) parents_.insert(link.id);
  });
}

void Reception::Doubt(std::string reason) const {
  throw FileFault{Kind::kUnchecked, std::move(reason), delivery.path};
}

void Reception::Receive() {
  try {
    pack_.CheckCount(delivery.count);
    ReadEntries();
  } catch (...) {
    pack_.ConfirmEntries();
    throw;
  }
  pack_.ConfirmEntries();
}

// Scans all the bytes that have arrived as one stretch, again and again. When the sender is faster
// than the scan, the stretches grow until every thread has a share of each.
void Reception::ReadEntries() {
  constexpr uint64_t kShortStretch = 8 * kMiB, kLongestStretch = 64 * kMiB;
  const File &file = arrival.file();
  Hasher hasher(session.settings, pack_.format);
  uint64_t hashed = 0, next = pack_.first;
  while (pack_.entries.size() < delivery.count) {
    arrival.Await(next + 1);
    arrival.Linger(next + kShortStretch);
    ScanStretch(pack_, next, std::min(file.size(), next + kLongestStretch),
                [&](Worker &) { HashUpTo(hasher, hashed, next); });
    if (pack_.entries.size() > delivery.count) Doubt("the pack has more objects than it declares");
    hashed = std::exchange(next, pack_.entries.back().end);
    received = static_cast<uint32_t>(pack_.entries.size());
  }
  size = next + IdBytes(pack_.format);
  arrival.Await(size);
  HashUpTo(hasher, hashed, next);
  pack_.end = next;
  file.Read(next, std::span(pack_.trailer.stored.bytes).first(size - next));
  if (Checksum(hasher) != pack_.trailer.stored) Doubt("the pack does not match its checksum");
}

void Reception::HashUpTo(Hasher &hasher, uint64_t from, uint64_t to) const {
  Window window(arrival.file(), 0);
  for (Bytes piece; from < to; from += piece.size()) {
    session.ThrowIfCancelled();
    hasher.Update(piece = window.At(from, kPieceBytes, to));
  }
}

Id Reception::Checksum(Hasher &hasher) {
  const Digest digest = hasher.Finish();
  if (digest.attack) {
    findings.Add({Kind::kCollision, "it is one half of a SHA-1 collision attack", delivery.path});
  }
  return digest.id;
}

uint32_t Reception::resolved() const {
  const uint32_t total = deltas;
  return std::min<uint64_t>(session.progress.objects - hashed_before_deltas_, total);
}

void Reception::Complete(Holdings &holdings, const NewIndex &index,
                         const std::string &rehearsal_path) {
  arrival.TakeOver(size);
  const uint64_t received_end = pack_.end;
  const auto is_unresolved = [](const Entry &entry) {
    return entry.state != Entry::State::kHashed;
  };
  hashed_before_deltas_ = session.progress.objects.load();
  deltas = static_cast<uint32_t>(std::ranges::count_if(pack_.entries, is_unresolved));
  ResolveEntries(pack_);
  if (!findings.empty()) return;
  if (std::ranges::any_of(pack_.entries, is_unresolved)) {
    if (delivery.fixes_thin) AppendBases(holdings);
    if (bases > 0) ResolveEntries(pack_);
    if (!findings.empty()) return;
    if (std::ranges::any_of(pack_.entries, is_unresolved)) Doubt("a delta's base is missing");
  }
  pack_.cache.Clear();
  name = pack_.trailer.stored.Hex(pack_.format);

  const IdOrder order(pack_);
  if (order.CountDuplicates() > 0) Doubt("an object is in the pack twice");
  FollowLinks(holdings);
  rehearsal_.emplace(pack_, doubts_, received_end, delivery.big_file_threshold)
      .Write(rehearsal_path);
  WriteIndex(order, index);
  if (!holdings.empty()) CompareWithHeld(holdings, order);
}

void Reception::Revise(const std::set<Id> &mentioned, const std::string &rehearsal_path) {
  is_revised = pack_.ledger.table && rehearsal_.value().Revise(mentioned);
  if (is_revised) rehearsal_->Write(rehearsal_path);
}

// Makes a thin pack whole: its deltas' bases are copied from the repository to its end.
void Reception::AppendBases(Holdings &holdings) {
  std::deque<Id> wanted;
  for (const Entry &entry : pack_.entries) {
    if (entry.type == Type::kRefDelta && entry.state != Entry::State::kHashed) {
      wanted.push_back(entry.id);
    }
  }
  std::sort(wanted.begin(), wanted.end());
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  std::map<size_t, Place> places;
  holdings.ForEachCopy(session, wanted, [&](size_t i, Place place) { places.emplace(i, place); });
  if (places.empty()) return;

  const uint64_t old_end = pack_.end;
  session.Run(1, [&](Worker &worker) {
    Lookup lookup = holdings.LookupFor(worker);
    EntryWriter writer(EntryWriter::kFastest, [this](Bytes piece) {
      arrival.Write(pack_.end, piece);
      pack_.end += piece.size();
    });
    for (const auto &[i, place] : places) {
      const SharedObject base = lookup.Read(wanted[i], place);
      writer.Add(base->type, base->content.size(),
                 [&](const Sink &sink) { HeldBytes(worker, base->content).Stream(sink); });
      Require(wanted[i], base->type);
    }
    writer.Flush();
  });
  // The bases are scanned like other entries, so one that hashes to a wrong id resolves no delta.
  pack_.declared_count += bases = static_cast<uint32_t>(places.size());
  ScanStretch(pack_, old_end, pack_.end, [](Worker &) {});
  hashed_before_deltas_ += bases;

  arrival.Write(0, PackHeader(delivery.version, pack_.declared_count));
  Hasher hasher(session.settings, pack_.format);
  HashUpTo(hasher, 0, pack_.end);
  pack_.trailer.stored = Checksum(hasher);
  arrival.Write(pack_.end, pack_.trailer.stored.Raw(pack_.format));
}

// An object that the repository has already must be the same there, byte for byte.
void Reception::CompareWithHeld(Holdings &holdings, const IdOrder &order) {
  std::deque<Id> ids;
  for (const IdOrder::Key key : order.keys) ids.push_back(pack_.entries[key.position].id);
  std::deque<std::pair<uint32_t, Place>> copies;
  holdings.ForEachCopy(session, ids, [&](size_t i, Place place) {
    if (const uint32_t position = order.keys[i].position; position < delivery.count) {
      copies.emplace_back(position, place);
    }
  });
  // Reading in pack order means that a delta's base is usually still in the Lookup's cache.
  std::ranges::sort(copies, {}, &std::pair<uint32_t, Place>::first);

  const Container pack{delivery.path, pack_.format};
  const auto find_ours = [&](const Id &id) -> std::optional<Place> {
    const auto found = std::lower_bound(ids.begin(), ids.end(), id);
    if (found == ids.end()) return std::nullopt;
    return {{&pack, pack_.entries[order.keys[found - ids.begin()].position].offset}};
  };
  session.Run(1, [&](Worker &worker) {
    Lookup ours(worker, find_ours), theirs = holdings.LookupFor(worker);
    for (const auto &[position, place] : copies) {
      const Entry &entry = pack_.entries[position];
      if (!AreEqual(worker, *ours.Read(entry.id, {&pack, entry.offset}),
                    *theirs.Read(entry.id, place))) {
        Doubt("the repository has other bytes for " + entry.id.Hex(pack_.format));
      }
    }
  });
}

void Reception::FollowLinks(Holdings &holdings) {
  if (table_.has_unparsed_links()) Doubt("an object's links cannot be read");
  if (table_.overfilled_by()) Doubt("too many links leave the pack");
  // Only a tag can make a promisor pack depend on a local blob.
  const bool has_tags = std::ranges::any_of(
      doubts_.objects, [](const auto &object) { return object.first == Type::kTag; });
  std::deque<Id> promised;
  table_.ForEach([&](const Record &record) {
    const bool is_inside = record.state == Record::State::kSound;
    const unsigned types = record.wanted_as | (is_inside ? Record::Bit(record.type) : 0);
    if (std::popcount(types) > 1) Doubt(record.id.Hex(pack_.format) + " is given two types");
    if (is_inside) return;
    const auto type = static_cast<Type>(std::bit_width(types));
    const bool is_cut_off =
        type == Type::kCommit && !delivery.shallow.empty() && !parents_.contains(record.id);
    if (delivery.checks_links && !is_cut_off) Require(record.id, type);
    if (delivery.is_promisor && (type != Type::kBlob || has_tags)) promised.push_back(record.id);
  });
  // Newer gits copy a local object that a promisor pack links to, so such a pack is left to git.
  std::sort(promised.begin(), promised.end());
  if (promised.empty()) return;
  holdings.ForEachCopy(session, promised, [this](size_t, Place place) {
    if (!place.container->is_promisor) Doubt("a promisor pack links to a local object");
  });
}

void Reception::Require(const Id &id, Type type) {
  if (outside.size() > 32 * kMiB) Doubt("too many links leave the pack");
  outside += id.Hex(pack_.format) + ' ' + std::string(kTypeNames[TypeIndex(type)]) + '\n';
}

}  // namespace git

#endif
