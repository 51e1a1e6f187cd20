// The reader's part in standing in for `git index-pack --stdin`: it receives a pack, completes and
// indexes it, and gathers the questions that are for the real git. Not for Windows.
//
// A finding here is no verdict, unless it is an attack. It is a reason to hand the pack to git.
#pragma once

#include <bit>

#include "git/indexes/index-writer.h"
#include "git/packs/holdings.h"
#include "git/packs/passes.h"
#include "git/receiving/arrival.h"
#include "git/receiving/entry-writer.h"
#include "git/receiving/rehearsal-pack.h"

namespace git {

struct Delivery {
  std::string path;  // the file that the launcher is writing
  int bell;          // see arrival.h
  ObjectFormat format;
  uint32_t version, count;      // from the pack's header
  uint64_t big_file_threshold;  // git judges a larger blob without its bytes
  bool fixes_thin;
  bool is_promisor;
  bool parses;  // git would look inside commits, trees and tags; the next two imply it
  bool checks_links;
  bool checks_spelling;
  std::set<Id> shallow;  // the commits whose parents git does not look for
};

class Reception {
 public:
  Reception(Settings settings, Delivery given)
      : session(std::move(settings)), delivery(std::move(given)) {
    pack_.declared_count = delivery.count;
    if (!delivery.parses) return;
    pack_.ledger = {&table_, {delivery.path, delivery.format}};
    const SpellingTriage triage{delivery.format, delivery.checks_spelling, doubts_};
    pack_.ledger.triage = [=, this](const Object &object, const Outline &outline, auto *changes) {
      if (!delivery.shallow.empty() && object.type != Type::kTree) NoteParents(object);
      return triage(object, outline, changes);
    };
  }

  // The steps, in order. Each may throw a Fault or a FileFault, or add to the findings.
  void Receive() {
    try {
      pack_.CheckCount(delivery.count);
      ReadEntries();
    } catch (...) {
      pack_.ConfirmEntries();
      throw;
    }
    pack_.ConfirmEntries();
  }

  // Resolves the deltas, and writes the index and the rehearsal's pack. The launcher must have cut
  // the file off at `size`.
  void Complete(Holdings &holdings, const NewIndex &index, const std::string &rehearsal_path) {
    arrival_.TakeOver(size);
    const uint64_t received_end = pack_.end;
    const auto is_unresolved = std::not_fn(&Entry::IsHashed);
    hashed_before_deltas_ = session.progress.objects.load();
    deltas_ = std::ranges::count_if(pack_.entries, is_unresolved);
    ResolveEntries(pack_);
    if (findings.empty() && delivery.fixes_thin) AppendBases(holdings);
    if (bases > 0) ResolveEntries(pack_);
    if (!findings.empty()) return;
    if (std::ranges::any_of(pack_.entries, is_unresolved)) Doubt("a delta's base is missing");
    pack_.cache.Clear();
    name = pack_.trailer.stored.Hex(pack_.format);

    const IdOrder order(pack_);
    if (order.CountDuplicates() > 0) Doubt("an object is in the pack twice");
    FollowLinks(holdings);
    rehearsal_.emplace(rehearsal_path, pack_, doubts_, received_end, delivery.big_file_threshold);
    WriteIndex(order, index);
    if (!holdings.folders.empty() || !holdings.packs.empty()) CompareWithHeld(holdings, order);
  }

  // Writes the rehearsal's pack anew, if the ids that git has mentioned call for that.
  void Revise(const std::set<Id> &mentioned) {
    is_revised = pack_.ledger.table && rehearsal_.value().Revise(mentioned);
  }

  Session session;
  Findings findings;
  const Delivery delivery;

  // For the progress lines, at any time: how many are done, of how many, and the bytes so far.
  std::array<uint64_t, 3> Receiving() const {
    return {received_, delivery.count, arrival_.file().size()};
  }

  std::array<uint64_t, 2> Resolving() const {
    const uint64_t total = deltas_;
    return {std::min(session.progress.objects - hashed_before_deltas_, total), total};
  }

  // The results of the steps.
  uint64_t size = 0;  // of the pack as it came
  std::string name;
  uint32_t bases = 0;   // how many were appended
  std::string outside;  // a line "ID TYPE" for each object that git must find in the repository
  bool is_revised = false;

 private:
  // Scans all the bytes that have arrived as one stretch, again and again. When the sender is
  // faster than the scan, the stretches grow until every thread has a share of each. A pusher never
  // closes its end, so only inflating the last entry shows where the pack ends.
  void ReadEntries() {
    constexpr uint64_t kShortStretch = 8 * kMiB, kLongestStretch = 64 * kMiB;
    uint64_t next = pack_.first;
    while (pack_.entries.size() < delivery.count) {
      arrival_.Await(next + 1);
      arrival_.Linger(next + kShortStretch);
      ScanEntries(pack_, next, std::min(arrival_.file().size(), next + kLongestStretch));
      if (pack_.entries.size() > delivery.count)
        Doubt("the pack has more objects than it declares");
      next = pack_.entries.back().end;
      received_ = pack_.entries.size();
    }
    size = next + IdBytes(pack_.format);
    arrival_.Await(size);
    pack_.end = next;
    session.Run(1, [this](Worker &worker) {
      if (!pack_.FinishTrailer(worker)) Doubt("the pack does not match its checksum");
    });
  }

  // Makes a thin pack whole: its deltas' bases are copied from the repository to its end.
  void AppendBases(Holdings &holdings) {
    std::deque<Id> wanted;
    for (const Entry &entry : pack_.entries) {
      if (entry.type == Type::kRefDelta && !entry.IsHashed()) wanted.push_back(entry.id);
    }
    std::sort(wanted.begin(), wanted.end());
    wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
    std::map<size_t, Place> places;
    holdings.ForEachCopy(session, wanted, [&](size_t i, Place place) { places.emplace(i, place); });
    if (places.empty()) return;

    const uint64_t old_end = pack_.end;
    session.Run(1, [&](Worker &worker) {
      Lookup lookup = holdings.LookupFor(worker);
      EntryWriter writer(Z_BEST_SPEED, [this](Bytes piece) {
        arrival_.Write(pack_.end, piece);
        pack_.end += piece.size();
      });
      for (const auto &[i, place] : places) {
        const SharedObject base = lookup.Read(wanted[i], place);
        writer.Add(base->type, base->content.size(),
                   [&](const Sink &sink) { HeldBytes(session, base->content).Stream(sink); });
        Require(wanted[i], base->type);
      }
      writer.Flush();
    });
    // The bases are scanned like other entries, so one that hashes to a wrong id resolves no delta.
    pack_.declared_count += bases = static_cast<uint32_t>(places.size());
    pack_.is_confirmed = false;  // A base's bytes may look like entries too.
    ScanEntries(pack_, old_end, pack_.end);
    pack_.ConfirmEntries();
    hashed_before_deltas_ += bases;

    arrival_.Write(0, PackHeader(delivery.version, pack_.declared_count));
    Trailer trailer(session.settings, arrival_.file(), 0, pack_.format);
    session.Run(1, [&](Worker &worker) { trailer.Finish(worker, pack_.end, findings); });
    pack_.trailer.stored = trailer.computed;
    arrival_.Write(pack_.end, pack_.trailer.stored.Raw(pack_.format));
  }

  // An object that the repository has already must be the same there, byte for byte.
  void CompareWithHeld(Holdings &holdings, const IdOrder &order) {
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
        if (!AreEqual(session, *ours.Read(entry.id, {&pack, entry.offset}),
                      *theirs.Read(entry.id, place))) {
          Doubt("the repository has other bytes for " + entry.id.Hex(pack_.format));
        }
      }
    });
  }

  void FollowLinks(Holdings &holdings) {
    if (!table_.unparsed.empty()) Doubt("an object's links cannot be read");
    if (table_.overfilled_by) Doubt("too many links leave the pack");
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
    holdings.ForEachCopy(session, promised, [](size_t, Place place) {
      if (!place.container->is_promisor) Doubt("a promisor pack links to a local object");
    });
  }

  // Records the commits that a tag or a non-shallow commit links to. A shallow commit's parents may
  // be absent, and the object table does not say which object a link came from.
  void NoteParents(const Object &object) {
    if (object.type == Type::kCommit && object.content.data()) {
      const Id id = IdOf(session.settings, delivery.format, object.type, object.content.text());
      if (delivery.shallow.contains(id)) return;
    }
    ForEachLink(session, object, delivery.format, [this](const Link &link) {
      const std::lock_guard lock(parents_mutex_);
      if (link.type == Type::kCommit) parents_.insert(link.id);
    });
  }

  void Require(const Id &id, Type type) {
    if (outside.size() > 32 * kMiB) Doubt("too many links leave the pack");
    outside += id.Hex(pack_.format) + ' ' + NameOf(type) + '\n';
  }

  Arrival arrival_{session, delivery.path, delivery.bell};
  ObjectTable table_;
  Doubts doubts_;
  Pack pack_{session, arrival_.file(), 0, delivery.format, findings};
  std::optional<RehearsalPack> rehearsal_;
  std::mutex parents_mutex_;
  std::set<Id> parents_;  // in a shallow history, the commits that a link must find
  std::atomic<uint64_t> received_ = 0, deltas_ = 0, hashed_before_deltas_ = 0;
};

}  // namespace git
