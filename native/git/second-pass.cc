#include "git/second-pass.h"

#include "git/delta-forest.h"
#include "git/delta.h"
#include "git/stride.h"
#include "git/task-pool.h"

namespace git {
namespace {

struct Task {
  uint32_t entry;
  std::shared_ptr<const Object> base;  // null for a whole object; freed with its last task
};

// One thread's part of the walk.
class Walker {
 public:
  Walker(Pack &pack, DeltaForest &forest, TaskPool<Task> &pool, Worker &worker)
      : pack_(pack), forest_(forest), worker_(worker), window_(pack.file, kKiB), stack_(pool) {}

  void WalkRoots(size_t from, size_t to) {
    for (auto position = static_cast<uint32_t>(to); position-- > from;) {
      const Entry &entry = pack_.entries[position];
      if (IsDelta(entry.type) || entry.state == Entry::State::kFailed) continue;
      if (entry.state != Entry::State::kHashed || IsBase(position))
        stack_.Push({position, nullptr});
    }
    Drain();
  }

  void HelpOthers() {
    while (stack_.Refill()) {
      worker_.SkipLap();
      Drain();
    }
    worker_.SkipLap();
  }

 private:
  bool IsBase(uint32_t position) const {
    return forest_.HasOffsetDeltas(position) || forest_.HasRefDeltas(pack_.entries[position].id);
  }

  void Drain() {
    while (!stack_.empty()) {
      pack_.session.ThrowIfCancelled();
      const Task task = stack_.Pop();
      Entry &entry = pack_.entries[task.entry];
      // The children are far away in memory, and have the time of one hash to arrive.
      forest_.PrefetchChildren(task.entry);
      try {
        std::optional<Object> object = task.base ? Resolve(task, entry) : Load(task, entry);
        if (!object || !IsBase(task.entry)) continue;
        const auto base = std::make_shared<const Object>(std::move(*object));
        forest_.TakeChildren(task.entry, entry.id, [&](uint32_t child) {
          stack_.Push({child, base});
        });
      } catch (const Fault &fault) {
        pack_.Fail(entry, fault);
      }
    }
  }

  Content Inflated(Entry &entry) {
    if (entry.kept) return Content({entry.kept, entry.size});
    pack_.session.settings.CheckSize(entry.size, /*of_delta=*/true);
    return EntryData(worker_, window_, entry, pack_.end).Materialize(worker_);
  }

  std::optional<Object> Load(const Task &task, Entry &entry) {
    if (entry.state == Entry::State::kHashed) return Object{Inflated(entry), entry.type};
    EntryData data(worker_, window_, entry, pack_.end);
    return Hash(task, entry, data, entry.type, 0);
  }

  std::optional<Object> Resolve(const Task &task, Entry &entry) {
    const Content delta = Inflated(entry);
    DeltaResult result(worker_, delta, task.base->content);
    if (entry.state == Entry::State::kListed) pack_.Expand(result.size());
    return Hash(task, entry, result, task.base->type, task.base->depth + 1);
  }

  // Returns the object unless it is large and no delta needs it.
  std::optional<Object> Hash(const Task &task, Entry &entry, Source &source, Type type,
                             uint32_t depth) {
    ObjectHasher hasher(worker_, pack_.format, type, source.size(), depth);
    const auto as_base = [&] {
      pack_.session.settings.CheckSize(source.size(), /*of_delta=*/true);
      return source.Materialize(worker_);
    };
    const bool has_offset_deltas = forest_.HasOffsetDeltas(task.entry);
    if (std::optional<Content> content = has_offset_deltas ? as_base() : source.InMemory(worker_)) {
      Object object{std::move(*content), type, depth};
      entry.SetHashed(
          hasher.Whole(object, has_offset_deltas, task.base.get(), source.unchanged_prefix()));
      return object;
    }
    source.Stream([&](Bytes piece) { hasher.Update(piece); });
    entry.SetHashed(hasher.Finish());
    // Only its id could tell that a ref delta needs it.
    if (forest_.HasRefDeltas(entry.id)) return Object{as_base(), type, depth};
    return std::nullopt;
  }

  Pack &pack_;
  DeltaForest &forest_;
  Worker &worker_;
  Window window_;
  TaskPool<Task>::Stack stack_;
};

}  // namespace

void ResolveEntries(Pack &pack) {
  DeltaForest forest(pack);
  TaskPool<Task> pool;
  const size_t count = pack.entries.size();
  const size_t batch = std::clamp<size_t>(count / (256 * pack.session.settings.threads), 1, 512);
  // A pack has all its commits first and its blobs last. Taking the batches in a spread order
  // keeps the pace even, so that the time left can be told.
  const Stride batches(static_cast<uint32_t>((count + batch - 1) / batch));
  std::atomic<uint32_t> next = 0;
  const uint64_t work = pack.file.size() + pack.expanded_bytes + count * Progress::kWorkPerObject;
  pack.session.Run(1 + work / (64 * kKiB), [&](Worker &worker) {
    Walker walker(pack, forest, pool, worker);
    for (uint32_t turn; (turn = next++) < batches.count();) {
      const size_t from = batches[turn] * batch;
      walker.WalkRoots(from, std::min(from + batch, count));
    }
    walker.HelpOthers();
  });
}

}  // namespace git
