// Any pack. One that verifies must do so with its new index too, and give that same index again
// with the other inflater, more threads and next to no memory.
#include <numeric>

#include "fuzz.h"
#include "git/tasks/tasks.h"
#include "git/walks/reachability.h"

namespace {

using fuzz::Buffer;

class PackBuilder {
 public:
  PackBuilder(FuzzedDataProvider &input, git::ObjectFormat format)
      : input_(input), format_(format) {}

  Buffer Build() {
    const uint8_t count = input_.ConsumeIntegralInRange(0, 15);
    pack_ = {'P', 'A', 'C', 'K', 0, 0, 0, 2, 0, 0, 0, count};
    while (objects_.size() < count) {
      const auto type = input_.ConsumeIntegralInRange(1, 8);
      if (type <= 4 || objects_.empty()) {
        AddWhole(static_cast<git::Type>(1 + (type - 1) % 4));
      } else {
        AddDelta(type % 2 ? git::Type::kRefDelta : git::Type::kOffsetDelta);
      }
    }
    return pack_;
  }

 private:
  struct Object {
    uint64_t offset;
    git::Type type;
    Buffer bytes;
  };

  git::Id IdOf(const Object &object) const {
    return fuzz::Hash(format_, git::ObjectHeader(object.type, object.bytes.size()).bytes(),
                      object.bytes);
  }

  void AddEntry(git::Type type, git::Bytes base, const Buffer &data) {
    const uint8_t more = data.size() > 15 ? 0x80 : 0;
    pack_.push_back(more | static_cast<uint8_t>(type) << 4 | (data.size() & 15));
    if (more) fuzz::AppendSize(pack_, data.size() >> 4);
    fuzz::Append(pack_, base);
    fuzz::Append(pack_, fuzz::Deflate(data, input_.ConsumeIntegralInRange(0, 1)));
  }

  void AddWhole(git::Type type) {
    Buffer bytes = fuzz::TakeBytes(input_, 255);
    if (type == git::Type::kTree && !objects_.empty() && input_.ConsumeBool()) {
      const std::string entry = input_.PickValueInArray({"40000 a", "100644 a"});
      bytes.assign(entry.c_str(), entry.c_str() + entry.size() + 1);
      fuzz::Append(bytes, IdOf(objects_.back()).Raw(format_));
    }
    // Now and then one that spans checkpoints or segments, or that holds entries itself.
    const int filling = input_.ConsumeIntegralInRange(0, 63);
    if (filling == 61) bytes.resize(5000);
    if (filling == 62) bytes.resize(66'000);
    if (filling == 63 && pack_.size() < 200'000) fuzz::Append(bytes, pack_);
    objects_.push_back({pack_.size(), type, bytes});
    AddEntry(type, {}, bytes);
  }

  void AddDelta(git::Type type) {
    const Object base = objects_[input_.ConsumeIntegralInRange<size_t>(0, objects_.size() - 1)];
    const size_t dropped = input_.ConsumeIntegralInRange<size_t>(0, 127);
    const size_t kept = base.bytes.size() - std::min(dropped, base.bytes.size());
    const Buffer inserted = fuzz::TakeBytes(input_, 127);
    Buffer result(base.bytes.begin(), base.bytes.begin() + kept);
    fuzz::Append(result, inserted);

    Buffer delta;
    fuzz::AppendSize(delta, base.bytes.size());
    fuzz::AppendSize(delta, result.size());
    if (kept > 0)
      delta.insert(delta.end(), {0xf0, uint8_t(kept), uint8_t(kept >> 8), uint8_t(kept >> 16)});
    if (!inserted.empty()) delta.push_back(inserted.size());
    fuzz::Append(delta, inserted);
    if (input_.ConsumeIntegral<uint8_t>() >= 0xf0) fuzz::Damage(input_, delta);

    Buffer link;
    if (type == git::Type::kRefDelta) {
      fuzz::Append(link, IdOf(base).Raw(format_));
    } else {
      uint64_t distance = pack_.size() - base.offset;
      link.push_back(distance & 0x7f);
      while (distance >>= 7) link.insert(link.begin(), 0x80 | (--distance & 0x7f));
    }
    objects_.push_back({pack_.size(), base.type, result});
    AddEntry(type, link, delta);
  }

  FuzzedDataProvider &input_;
  const git::ObjectFormat format_;
  Buffer pack_;
  std::vector<Object> objects_;
};

bool Verifies(const git::Settings &settings, const git::PackFiles &files,
              const std::string &new_index = "") {
  git::Session session(settings);
  git::Findings findings;
  git::CheckPack(session, files, {new_index}, findings);
  return findings.empty();
}

// With each object that is stored or linked to as a tip, all that is not stored is missing.
void FollowLinks(const git::Settings &settings, git::PackFiles files) {
  git::Session session(settings);
  git::ObjectTable table;
  git::Findings findings, second_reading;
  files.table = &table;
  git::CheckPack(session, files, {}, findings);
  git::History history{{&table}};
  size_t absent = 0;
  table.ForEach([&](const git::Record &record) {
    history.tips.push_back({record.id});
    absent += record.state == git::Record::State::kAbsent;
  });
  history.ref_count = history.tips.size() / 2;
  git::Needs needs;
  git::FindNeeds(session, history, needs, second_reading);
  assert(second_reading.empty());
  assert(absent == needs.unlisted + std::ranges::count(needs.listed, git::Need::Reason::kMissing,
                                                       &git::Need::reason));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  const git::ObjectFormat format = fuzz::TakeFormat(input);
  git::Settings settings = fuzz::DefaultSettings();
  settings.libdeflate = input.ConsumeBool();
  settings.contents = input.ConsumeBool();
  const bool sample_instead = input.ConsumeIntegral<uint8_t>() >= 0xe0;
  Buffer bytes = PackBuilder(input, format).Build();
  fuzz::Damage(input, bytes);
  fuzz::Append(bytes, fuzz::Hash(format, bytes).Raw(format));

  const fuzz::TemporaryFile pack(".pack", bytes), index(".idx"), second_index(".2.idx");
  if (sample_instead) {
    git::Session session(settings);
    git::Sample sample{4096, 4096};
    git::SamplePack(session, {pack.path, 0, format, ""}, sample);
    assert(std::reduce(sample.lengths.begin(), sample.lengths.end()) == sample.data.size());
    return 0;
  }
  FollowLinks(settings, {pack.path, 0, format, ""});
  if (!Verifies(settings, {pack.path, 0, std::nullopt, ""}, index.path)) return 0;
  assert(Verifies(settings, {pack.path, 0, format, index.path}));

  settings.libdeflate = !settings.libdeflate;
  settings.threads = 2;
  settings.memory = 256;
  assert(Verifies(settings, {pack.path, 0, format, ""}, second_index.path));
  assert(index.Read() == second_index.Read());

  if (fuzz::Damage(input, bytes)) {
    const fuzz::TemporaryFile damaged(".2.pack", bytes);
    assert(!Verifies(fuzz::DefaultSettings(), {damaged.path, 0, format, index.path}));
  }
  return 0;
}
