#include "git/tasks/tasks.h"

#include "git/indexes/index-check.h"
#include "git/packs/passes.h"

namespace git {
namespace {

// What one attempt takes for granted. If the pack proves that wrong, it is read again.
struct Assumptions {
  ObjectFormat format;
  bool format_is_certain;
  bool index_is_right = true;
};

// Settles an unknown object format: the pack is SHA-256 if only that hash matches its checksum.
bool ProvesToBeSha256(Pack &pack, Assumptions &assumed) {
  constexpr ObjectFormat kSha256 = ObjectFormat::kSha256;
  if (std::exchange(assumed.format_is_certain, true)) return false;
  pack.session.Run(1, [&](Worker &worker) {
    const uint64_t size = pack.file.size(), id_bytes = IdBytes(kSha256);
    if (pack.FinishTrailer(worker) || size < pack.first + id_bytes) return;
    Trailer other(pack.session.settings, pack.file, pack.start, kSha256);
    if (other.Finish(worker, size - id_bytes, pack.findings)) assumed = {kSha256, true};
  });
  return assumed.format == kSha256;
}

void ReportEntries(Pack &pack) {
  const bool all_found = !pack.findings.Has(Kind::kCorrupt) && !pack.findings.Has(Kind::kUnchecked);
  for (const Entry &entry : pack.entries) {
    pack.session.ThrowIfCancelled();
    if (entry.IsOver()) continue;
    const std::string base =
        entry.type == Type::kOffsetDelta
            ? "at offset " + std::to_string(entry.base_offset) + " could not be built"
            : entry.id.Hex(pack.format) + " is not among the pack's sound objects" +
                  (all_found ? "; \"git index-pack --fix-thin\" completes a thin pack" : "");
    pack.Report(Kind::kUnchecked, "not checked, because the delta's base " + base, entry.offset);
  }
  if (all_found && pack.entries.size() != pack.declared_count) {
    const std::string message = "the pack declares " + std::to_string(pack.declared_count) +
                                " objects, but holds " + std::to_string(pack.entries.size());
    pack.Report(Kind::kCorrupt, message, pack.start + 8);
  }
  // The last bytes of a pack that was cut short are no checksum, and the cut is reported already.
  const Entry *const last = pack.entries.empty() ? nullptr : &pack.entries.back();
  const bool is_cut_short = last && last->offset >= pack.end &&
                            last->state == Entry::State::kFailed &&
                            pack.findings.Has(Kind::kCorrupt);
  if (!is_cut_short) pack.trailer.Report(pack.findings, "pack");
}

// Checks the pack once. Returns false if it has corrected `assumed`, and must be called again.
bool Attempt(Pack &pack, const File *index_file, const NewIndex &new_index, Assumptions &assumed) {
  Session &session = pack.session;
  Findings &findings = pack.findings;
  const uint64_t size = pack.file.size();
  session.StartTask(Phase::kScanning,
                    size + size / Progress::kChecksumSpeedup +
                        std::min<uint64_t>(pack.declared_count, size) * Progress::kWorkPerObject);

  std::optional<IndexCheck> index;
  try {
    if (index_file) index.emplace(pack, *index_file);
  } catch (const FileFault &fault) {
    if (fault.file != index_file->path()) throw;
    findings.Add(fault);
  }
  const bool listed = index && assumed.index_is_right && index->ListEntries();
  if (listed) {
    ReadListedEntries(pack);
  } else {
    ScanEntries(pack, pack.first, pack.end);
  }
  // A SHA-256 pack read as SHA-1 nearly always has faults by now, so test before the second pass.
  if (!findings.empty() && ProvesToBeSha256(pack, assumed)) return false;

  pack.ConfirmEntries();
  session.progress.phase = Phase::kResolving;
  ResolveEntries(pack);
  pack.cache.Clear();
  if (ProvesToBeSha256(pack, assumed)) return false;
  if (listed && pack.trailer.matches && findings.Has(Kind::kCorrupt)) {
    // The pack is as it was written, so the faults may come of wrong offsets in the index.
    assumed.index_is_right = false;
    return false;
  }

  session.progress.phase = Phase::kIndex;
  ReportEntries(pack);
  if (index) {
    index->Compare();
  } else if (findings.empty()) {
    const IdOrder order(pack);
    session.counts.duplicates += order.CountDuplicates();
    WriteIndex(order, new_index);
  }
  return true;
}

}  // namespace

ObjectFormat CheckPack(Session &session, const PackFiles &files, const NewIndex &new_index,
                       Findings &findings) {
  Assumptions assumed{files.format.value_or(ObjectFormat::kSha1), files.format.has_value()};
  std::optional<File> index_file;
  std::optional<FileFault> index_fault;
  try {
    if (!files.index_path.empty()) index_file.emplace(files.index_path, File::Mode::kRead);
  } catch (const FileFault &fault) {
    index_fault = fault;
  }
  if (!files.format && index_file && PackIndex::Fits(*index_file, ObjectFormat::kSha256)) {
    assumed = {ObjectFormat::kSha256, true};
  }

  try {
    const File file(files.path, File::Mode::kRead);
    for (const Counts counts_before = session.counts;; session.counts = counts_before) {
      findings.ClearAllButAttacks();
      Pack pack{session, file, files.start, assumed.format, findings};
      pack.ReadHeader();
      pack.is_served = files.in_repository && index_file;
      const bool is_visible = !files.in_repository || !files.index_path.empty();
      findings.pack_is_lost = pack.is_served && !GitWouldOpen(pack, *index_file);
      pack.ledger = {
          files.table,
          {files.path, pack.format, false, is_visible, files.is_promisor, findings.pack_is_lost}};
      if (Attempt(pack, index_file ? &*index_file : nullptr, new_index, assumed)) break;
    }
  } catch (const FileFault &fault) {
    findings.Add(fault);
    findings.pack_is_lost |= files.in_repository && index_file && fault.kind == Kind::kCorrupt;
  }
  if (index_fault) findings.Add(*index_fault);
  return assumed.format;
}

}  // namespace git
