// Checking an index, by itself and against what its pack really holds.
#pragma once

#include <map>

#include "git/packs/pack-index.h"
#include "git/packs/pack.h"

namespace git {

// Whether git would open a pack of a repository. It looks only at the two headers, the index's size
// and whether the index has the pack's checksum. If not, it can read none of the objects.
inline bool GitWouldOpen(Pack &pack, const File &index_file) {
  std::optional<PackIndex> index;
  try {
    index.emplace(index_file, pack.format, 0);
  } catch (const FileFault &fault) {
    return fault.kind != Kind::kCorrupt;
  }
  if (index->count() > 0 && index->large_offset_count() == index->count()) {
    pack.findings.Add(
        {Kind::kCorrupt, "the index has more large offsets than git allows", index_file.path()});
  }
  // So far, a finding of corruption can only be about the large offsets or the pack's header.
  if (pack.findings.Has(Kind::kCorrupt) || index->count() != pack.declared_count) return false;
  return Id::From(Window(pack.file, 0).Exactly(pack.end, IdBytes(pack.format))) ==
         index->PackChecksum();
}

class IndexCheck {
 public:
  // Checks the checksum, the order and the fan-out. Throws a FileFault if it cannot be read.
  IndexCheck(Pack &pack, const File &file) : pack_(pack), index_(file, pack.format, 64 * kKiB) {
    pack.CheckCount(index_.count());
    pack.session.Run(1, [&](Worker &worker) {
      Trailer trailer(pack.session.settings, file, 0, pack.format);
      sound_ = trailer.Finish(worker, file.size() - IdBytes(pack.format), pack.findings);
      trailer.Report(pack.findings, "index");

      Id previous;
      for (uint32_t position = 0; position < index_.count(); position++) {
        pack.session.ThrowIfCancelled();
        const IndexRecord record = index_.At(position);
        const auto [low, high] = index_.Bucket(record.id.bytes[0]);
        if (record.id < previous) {
          Report("the index's ids are out of order", &record.id);
        } else if (position < low || position >= high) {
          Report("the index's fan-out table does not lead to this id", &record.id);
        }
        worker.counts.duplicates += position > 0 && record.id == previous;
        previous = record.id;
        if (record.offset) {
          places_.push_back({*record.offset, position});
        } else {
          Report("the index's offset points outside its table of large offsets", &record.id);
        }
      }
      std::sort(places_.begin(), places_.end(), [&pack](const Place &a, const Place &b) {
        pack.session.ThrowIfCancelled();
        return a.offset < b.offset;
      });
    });
  }

  // Gives the pack the index's offsets as its entries, unless there is cause to doubt them.
  bool ListEntries() {
    if (!sound_ || places_.empty() || places_.front().offset != pack_.first) return false;
    if (std::ranges::adjacent_find(places_, {}, &Place::offset) != places_.end()) return false;
    for (const Place &place : places_) {
      pack_.session.ThrowIfCancelled();
      pack_.entries.push_back(Entry{place.offset});
    }
    return true;
  }

  // Once the entries are resolved: checks each record, and names the objects that failed.
  void Compare() {
    if (pack_.trailer.matches && index_.PackChecksum() != pack_.trailer.stored) {
      Report("the index has another pack's checksum");
    }

    // Both lists are in file order, so one sweep pairs them.
    constexpr uint32_t kNoEntry = UINT32_MAX;
    std::vector<uint32_t> entry_of(index_.count(), kNoEntry);
    auto place = places_.begin();
    for (uint32_t position = 0; position < pack_.entries.size(); position++) {
      pack_.session.ThrowIfCancelled();
      const Entry &entry = pack_.entries[position];
      while (place != places_.end() && place->offset < entry.offset) ++place;
      if (place != places_.end() && place->offset == entry.offset) {
        entry_of[place->record] = position;
      } else if (entry.IsHashed()) {
        Report("the index lacks the object at offset " + std::to_string(entry.offset), &entry.id);
      }
    }

    std::map<uint64_t, std::string> names;  // of the objects that have findings, by offset
    for (const Finding *finding : pack_.findings.Listed()) {
      if (finding->offset) names.emplace(*finding->offset, "");
    }
    for (uint32_t position = 0; position < index_.count(); position++) {
      pack_.session.ThrowIfCancelled();
      const IndexRecord record = index_.At(position);
      const Entry *const found =
          entry_of[position] == kNoEntry ? nullptr : &pack_.entries[entry_of[position]];
      if (!found || !found->IsHashed() || found->id != record.id) pack_.ledger.Unsound(record.id);
      if (found) {
        CompareRecord(record, *found);
        if (const auto name = names.find(found->offset); name != names.end()) {
          name->second = record.id.Hex(pack_.format);
        }
      } else if (record.offset && !pack_.findings.Has(Kind::kUnchecked)) {
        Report("the index gives the offset " + std::to_string(*record.offset) +
                   ", where the pack does not have this object",
               &record.id);
      }
    }
    for (Finding *finding : pack_.findings.Listed()) {
      if (finding->offset && finding->id.empty()) finding->id = names[*finding->offset];
    }
  }

 private:
  struct Place {
    uint64_t offset;
    uint32_t record;
  };

  void Report(std::string message, const Id *id = nullptr) {
    sound_ = false;
    pack_.findings.Add({Kind::kCorrupt, std::move(message), index_.file().path(), std::nullopt,
                        id ? id->Hex(pack_.format) : ""});
  }

  void CompareRecord(const IndexRecord &record, const Entry &entry) {
    std::string difference;
    if (entry.IsHashed() && entry.id != record.id) {
      difference = "hashes to " + entry.id.Hex(pack_.format) + ", not to the id in the index";
    } else if (entry.state != Entry::State::kFailed && record.crc && *record.crc != entry.crc) {
      difference = "does not have the CRC that the index gives";
    }
    if (difference.empty()) return;
    // When pack and index disagree, the index is blamed if the pack's checksum matches.
    if (pack_.trailer.matches) {
      Report("the object at offset " + std::to_string(entry.offset) + " of the pack " + difference,
             &record.id);
    } else {
      pack_.Report(Kind::kCorrupt, "the object " + difference, entry.offset,
                   record.id.Hex(pack_.format));
    }
  }

  Pack &pack_;
  PackIndex index_;
  bool sound_ = true;
  std::deque<Place> places_;  // by offset
};

}  // namespace git
