#ifndef _WIN32

#include "git/receiving/reception.h"

#include <bit>

#include "git/packs/passes.h"
#include "git/receiving/entry-writer.h"

namespace git {
namespace {

constexpr int kStoredLevel = 0, kFastestLevel = 1;  // of compression

}  // namespace

Reception::Reception(Settings settings, Delivery given)
    : session(std::move(settings)),
      delivery(std::move(given)),
      arrival(session, delivery.input, delivery.path, PackHeader(delivery.version, delivery.count),
              delivery.max_input_size ? delivery.max_input_size : UINT64_MAX),
      pack_(session, arrival.file(), delivery.format, delivery.count, findings) {
  if (!delivery.parses) return;
  pack_.ledger = {&table_, {delivery.path, delivery.format}};
  pack_.ledger.screen = SpellingScreen{delivery.format, delivery.checks_spelling, doubts_};
}

void Reception::Doubt(std::string reason) const {
  throw FileFault{Kind::kUnchecked, std::move(reason), delivery.path};
}

void Reception::Receive() {
  try {
    pack_.CheckCount(delivery.count);
    arrival.Start();
    ReadEntries();
  } catch (...) {
    arrival.Stop();
    pack_.ConfirmEntries();
    throw;
  }
  pack_.ConfirmEntries();
}

// Takes whatever has come as one stretch. So the stretches grow when the sender is the faster, and
// then all threads have a part in each.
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
  const size_t id_bytes = IdBytes(pack_.format);
  arrival.Await(next + id_bytes);
  arrival.Stop();
  HashUpTo(hasher, hashed, next);
  arrival.EndAt(next, id_bytes);
  pack_.end = next;
  pack_.trailer.stored = Id::From(arrival.tail().first(id_bytes));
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
                         const std::string &doubts_path) {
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
  WriteDoubts(doubts_path);
  WriteIndex(order, index);
  if (!holdings.empty()) CompareWithHeld(holdings, order);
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
    EntryWriter writer(kFastestLevel, [this](Bytes piece) {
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
  // They are read back like any others. One that is not what its id says resolves no delta.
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
  // In the pack's order, a delta's base is mostly still at hand.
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
    if (delivery.checks_links) Require(record.id, type);
    if (delivery.is_promisor && (type != Type::kBlob || has_tags)) promised.push_back(record.id);
  });
  // Newer gits copy such an object into a promisor pack, so that `git gc` keeps it.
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

void Reception::WriteDoubts(const std::string &path) {
  if (!doubts_.is_complete) Doubt("too much of the pack is spelt in an unusual way");
  // The trial would show git the bytes of a blob that it would otherwise judge by its size.
  std::set<Id> big;
  for (const Entry &entry : pack_.entries) {
    if (entry.type == Type::kBlob && entry.size > delivery.big_file_threshold) big.insert(entry.id);
  }

  const File file(path, File::Mode::kCreate);
  Hasher hasher(session.settings, pack_.format);
  uint64_t size = 0;
  const auto put = [&](Bytes piece) {
    hasher.Update(piece);
    file.Write(std::exchange(size, size + piece.size()), piece);
  };
  put(PackHeader(2, static_cast<uint32_t>(doubts_.objects.size())));
  EntryWriter writer(kStoredLevel, put);
  for (const auto &[type, text] : doubts_.objects) {
    const Bytes bytes(reinterpret_cast<const uint8_t *>(text.data()), text.size());
    if (type == Type::kTree &&
        big.contains(Id::From(bytes.last(std::min(bytes.size(), IdBytes(pack_.format)))))) {
      Doubt("a blob past core.bigFileThreshold has an unusual name");
    }
    writer.Add(type, bytes.size(), [&](const Sink &sink) { sink(bytes); });
  }
  writer.Flush();
  file.Write(size, hasher.Finish().id.Raw(pack_.format));
}

}  // namespace git

#endif
