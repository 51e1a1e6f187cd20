// Any index, for one sound pack. If it passes, it must find each of the pack's objects.
#include "fuzz.h"
#include "git/packs/pack-index.h"
#include "git/tasks/tasks.h"

namespace {

using fuzz::Buffer;

constexpr git::ObjectFormat kFormat = git::ObjectFormat::kSha1;
constexpr uint8_t kObjects = 5;

struct Fixture {
  Buffer pack = {'P', 'A', 'C', 'K', 0, 0, 0, 2, 0, 0, 0, kObjects};
  std::vector<git::IndexRecord> records;

  Fixture() {
    for (uint8_t size = 0; size < kObjects; size++) {
      const Buffer blob(size, 'x');
      Buffer entry = {static_cast<uint8_t>(0x30 | size)};
      fuzz::Append(entry, fuzz::Deflate(blob, 1));
      const git::ObjectHeader header(git::Type::kBlob, size);
      records.push_back(
          {fuzz::Hash(kFormat, header.bytes(), blob), pack.size(), git::Crc32(0, entry)});
      fuzz::Append(pack, entry);
    }
    fuzz::Append(pack, fuzz::Hash(kFormat, pack).Raw(kFormat));
    std::sort(records.begin(), records.end(), [](auto &a, auto &b) { return a.id < b.id; });
  }

  // Without its own checksum. Each bit of `large` sends one offset to the 64-bit table.
  Buffer Index(bool version_2, uint8_t large) const {
    Buffer index, large_offsets;
    const auto put = [](Buffer &to, uint32_t value) {
      to.resize(to.size() + 4);
      git::Store32(&to[to.size() - 4], value);
    };
    if (version_2) put(index, git::kIndexMagic), put(index, 2);
    for (int byte = 0; byte < 256; byte++) {
      put(index, std::count_if(records.begin(), records.end(),
                               [&](auto &record) { return record.id.bytes[0] <= byte; }));
    }
    for (const git::IndexRecord &record : records) {
      if (!version_2) put(index, *record.offset);
      fuzz::Append(index, record.id.Raw(kFormat));
    }
    for (size_t i = 0; version_2 && i < kObjects; i++) put(index, *records[i].crc);
    for (size_t i = 0; version_2 && i < kObjects; i++) {
      const bool is_large = large >> i & 1;
      put(index, is_large ? git::kLargeOffsetBit | large_offsets.size() / 8 : *records[i].offset);
      if (is_large) put(large_offsets, 0), put(large_offsets, *records[i].offset);
    }
    fuzz::Append(index, large_offsets);
    fuzz::Append(index, git::Bytes(pack).last(git::IdBytes(kFormat)));
    return index;
  }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Fixture fixture;
  static const fuzz::TemporaryFile pack(".pack", fixture.pack);
  FuzzedDataProvider input(data, size);
  const bool version_2 = input.ConsumeBool();
  Buffer bytes = fixture.Index(version_2, input.ConsumeIntegral<uint8_t>());
  const bool damaged_before_sealing = fuzz::Damage(input, bytes);
  fuzz::Append(bytes, fuzz::Hash(kFormat, bytes).Raw(kFormat));
  const bool damaged_after = fuzz::Damage(input, bytes);

  const fuzz::TemporaryFile index(".idx", bytes);
  const git::PackFiles files{pack.path, 0, std::nullopt, index.path};
  git::Session session(fuzz::DefaultSettings());
  git::Findings findings;
  git::CheckPack(session, files, {}, findings);
  git::Sample sample{4096, 4096};
  git::SamplePack(session, files, sample);

  if (!findings.empty()) {
    assert(damaged_before_sealing || damaged_after);
    return 0;
  }
  assert(session.counts.objects == kObjects && sample.lengths.size() == kObjects);
  const git::File file(index.path, git::File::Mode::kRead);
  git::PackIndex reader(file, kFormat, 0);
  for (const git::IndexRecord &record : fixture.records) {
    assert(reader.OffsetOf(record.id) == record.offset);
  }
  return 0;
}
