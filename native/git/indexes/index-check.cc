#include "git/indexes/index-check.h"

#include <map>

namespace git {

bool GitWouldOpen(Pack &pack, const File &index_file) {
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
  Id trailer;
  pack.file.Read(pack.end, std::span(trailer.bytes).first(IdBytes(pack.format)));
  return trailer == index->PackChecksum();
}

IndexCheck::IndexCheck(Pack &pack, const File &file)
    : pack_(pack), index_(file, pack.format, 64 * kKiB) {
  pack.CheckCount(index_.count());
  pack.session.Run(1, [&](Worker &worker) {
    const Trailer trailer =
        TrailerCheck(pack.session.settings, file, 0, pack.format).Finish(worker, pack.findings);
    trailer.Report(pack.findings, file, pack.format, "index");
    sound_ = trailer.matches;

    Id previous;
    for (uint32_t position = 0; position < index_.count(); position++) {
      pack.session.ThrowIfCancelled();
      const IndexRecord record = index_.At(position);
      const auto [low, high] = index_.Bucket(record.id.bytes[0]);
      if (record.id < previous) {
        Report("the index's ids are out of order", &record);
      } else if (position < low || position >= high) {
        Report("the index's fan-out table does not lead to this id", &record);
      }
      worker.counts.duplicates += position > 0 && record.id == previous;
      previous = record.id;
      if (record.offset) {
        places_.push_back({*record.offset, position});
      } else {
        Report("the index's offset points outside its table of large offsets", &record);
      }
    }
    std::sort(places_.begin(), places_.end(), [&pack](const Place &a, const Place &b) {
      pack.session.ThrowIfCancelled();
      return a.offset < b.offset;
    });
  });
}

void IndexCheck::Report(std::string message, const IndexRecord *record) {
  sound_ = false;
  pack_.findings.Add({Kind::kCorrupt, std::move(message), index_.file().path(), std::nullopt,
                      record ? record->id.Hex(pack_.format) : ""});
}

bool IndexCheck::ListEntries() {
  const auto same_offset = [](const Place &a, const Place &b) { return a.offset == b.offset; };
  if (!sound_ || places_.empty() || places_.front().offset != pack_.first ||
      std::adjacent_find(places_.begin(), places_.end(), same_offset) != places_.end()) {
    return false;
  }
  for (const Place &place : places_) {
    pack_.session.ThrowIfCancelled();
    pack_.entries.emplace_back().offset = place.offset;
  }
  return true;
}

void IndexCheck::CompareRecord(const IndexRecord &record, const Entry &entry) {
  std::string difference;
  if (entry.state == Entry::State::kHashed && entry.id != record.id) {
    difference = "hashes to " + entry.id.Hex(pack_.format) + ", not to the id in the index";
  } else if (entry.state != Entry::State::kFailed && record.crc && *record.crc != entry.crc) {
    difference = "does not have the CRC that the index gives";
  }
  if (difference.empty()) return;
  // When pack and index disagree, the index is blamed if the pack's checksum matches.
  if (pack_.trailer.matches) {
    Report("the object at offset " + std::to_string(entry.offset) + " of the pack " + difference,
           &record);
  } else {
    pack_.findings.Add({Kind::kCorrupt, "the object " + difference, pack_.file.path(), entry.offset,
                        record.id.Hex(pack_.format)});
  }
}

void IndexCheck::Compare() {
  if (pack_.trailer.matches && index_.PackChecksum() != pack_.trailer.stored) {
    Report("the index has another pack's checksum");
  }

  // Both lists are in file order, so one sweep pairs them.
  constexpr uint32_t kNoEntry = UINT32_MAX;
  std::vector<uint32_t> entry_of(index_.count(), kNoEntry);
  auto place = places_.begin();
  uint32_t position = 0;
  for (const Entry &entry : pack_.entries) {
    pack_.session.ThrowIfCancelled();
    while (place != places_.end() && place->offset < entry.offset) ++place;
    if (place != places_.end() && place->offset == entry.offset) {
      entry_of[place->record] = position;
    } else if (entry.state == Entry::State::kHashed) {
      const IndexRecord missing{entry.id, std::nullopt, std::nullopt};
      Report("the index lacks the object at offset " + std::to_string(entry.offset), &missing);
    }
    position++;
  }

  std::map<uint64_t, std::string> names;  // of the objects that have findings, by offset
  for (const Finding *finding : pack_.findings.Listed()) {
    if (finding->offset) names.emplace(*finding->offset, "");
  }
  for (position = 0; position < index_.count(); position++) {
    pack_.session.ThrowIfCancelled();
    const IndexRecord record = index_.At(position);
    const Entry *const found =
        entry_of[position] == kNoEntry ? nullptr : &pack_.entries[entry_of[position]];
    if (!found || found->state != Entry::State::kHashed || found->id != record.id) {
      pack_.ledger.Unsound(record.id);
    }
    if (found) {
      CompareRecord(record, *found);
      if (const auto name = names.find(found->offset); name != names.end()) {
        name->second = record.id.Hex(pack_.format);
      }
    } else if (record.offset && !pack_.findings.Has(Kind::kUnchecked)) {
      Report("the index gives the offset " + std::to_string(*record.offset) +
                 ", where the pack does not have this object",
             &record);
    }
  }
  for (Finding *finding : pack_.findings.Listed()) {
    if (finding->offset && finding->id.empty()) finding->id = names[*finding->offset];
  }
}

}  // namespace git
