#include "git/packs/guess.h"
#include "git/packs/stride.h"
#include "git/tasks/tasks.h"

namespace git {
namespace {

// Takes objects from one container.
class Sampler {
 public:
  Sampler(Worker &worker, const Container &container, Lookup::Finder find, Sample &sample)
      : worker_(worker),
        container_(container),
        lookup_(worker, std::move(find), std::bind_front(&Sampler::Spend, this)),
        sample_(sample) {}

  void TakeLoose(const std::vector<std::string> &ids) {
    for (size_t i = 0; i < ids.size() && !Done(); i++) {
      try {
        Add(*lookup_.Read(Id::FromHex(ids[i]).value(), {&container_}));
      } catch (const Finding &) {
      }
    }
  }

  // Takes objects in index order. Ids are random, so the first records are a fair sample.
  void TakeByIndex(PackIndex &index) {
    for (uint32_t position = 0; position < index.count() && !Done(); position++) {
      if (const std::optional<uint64_t> offset = index.At(position).offset) Take(*offset);
    }
  }

  // Without an index, takes every entry that starts in evenly spread stretches, which is unbiased.
  void TakeByStretches(uint64_t first) {
    const File file(container_.path, File::Mode::kRead);
    if (first + IdBytes(container_.format) >= file.size()) return;
    const uint64_t end = file.size() - IdBytes(container_.format);
    const uint64_t stretch_bytes = std::max(2 * kKiB, (end - first) >> 31);
    const Stride stretches((end - first + stretch_bytes - 1) / stretch_bytes);
    Window window(file, kKiB);
    for (uint32_t turn = 0; turn < stretches.count() && !Done(); turn++) {
      const uint64_t from = first + stretches[turn] * stretch_bytes;
      const uint64_t to = std::min(from + stretch_bytes, end);
      const auto guess = [&](uint64_t start) {
        return GuessEntryStart(worker_, window, container_.format, start, to, allowance_);
      };
      allowance_ -= stretch_bytes;
      for (std::optional<uint64_t> offset = guess(from); offset && *offset < to && !Done();) {
        const Entry entry = Take(*offset);
        offset = entry.end != 0 ? entry.end : guess(*offset + entry.header_bytes + 1);
      }
    }
  }

 private:
  bool Done() const { return sample_.data.size() >= sample_.wanted_bytes || allowance_ <= 0; }

  void Spend(uint64_t bytes) {
    worker_.session.ThrowIfCancelled();
    const bool fits = bytes <= 2 * sample_.largest_object;
    if (fits) allowance_ -= bytes + Progress::kWorkPerObject;
    if (!fits || allowance_ <= 0) throw Fault{Kind::kUnchecked, "too large to sample"};
  }

  Entry Take(uint64_t offset) {
    Entry entry{offset};
    try {
      Add(*lookup_.Read(container_, entry));
    } catch (const Fault &) {
      // A damaged or oversized object is skipped. Reporting it is left to verification.
    }
    return entry;
  }

  void Add(const Object &object) {
    const uint64_t size = object.content.size();
    if (size > sample_.largest_object) return;
    const ObjectHeader header(object.type, size);
    std::vector<uint8_t> message(header.bytes().begin(), header.bytes().end());
    message.resize(message.size() + size);
    object.content.Read(0, std::span(message).last(size));
    sample_.data.insert(sample_.data.end(), message.begin(), message.end());
    sample_.lengths.push_back(static_cast<uint32_t>(message.size()));
  }

  Worker &worker_;
  const Container &container_;
  Lookup lookup_;
  Sample &sample_;
  // The bytes that may still be built or searched, which ends a delta bomb.
  int64_t allowance_ = 256 * kMiB + 128 * sample_.wanted_bytes;
};

}  // namespace

void SamplePack(Session &session, const PackFiles &files, Sample &sample) try {
  ObjectFormat format = files.format.value_or(ObjectFormat::kSha1);
  std::optional<File> index_file;
  std::optional<PackIndex> index;
  try {
    if (!files.index_path.empty()) {
      index_file.emplace(files.index_path, File::Mode::kRead);
      if (PackIndex::Fits(*index_file, ObjectFormat::kSha256)) format = ObjectFormat::kSha256;
      index.emplace(*index_file, format, 0);
    }
  } catch (const FileFault &) {
    // A pack with an unreadable index is sampled without it.
  }
  const Container pack{files.path, format};
  const auto find = [&](const Id &id) -> std::optional<Place> {
    const std::optional<uint64_t> offset = index ? index->OffsetOf(id) : std::nullopt;
    return offset ? std::optional(Place{&pack, *offset}) : std::nullopt;
  };
  session.Run(1, [&](Worker &worker) {
    Sampler sampler(worker, pack, find, sample);
    if (index) return sampler.TakeByIndex(*index);
    sampler.TakeByStretches(files.start + Pack::kHeaderBytes);
  });
} catch (const FileFault &) {
  // An unreadable pack is skipped, and the other files make up the sample.
}

void SampleLoose(Session &session, const LooseFiles &files, Sample &sample) {
  const Container folder{files.directory, files.format, /*is_loose=*/true};
  session.Run(1, [&](Worker &worker) { Sampler(worker, folder, {}, sample).TakeLoose(files.ids); });
}

}  // namespace git
