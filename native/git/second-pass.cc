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

// An object that is in hand, and being hashed.
struct OpenObject {
  OpenObject(Worker &worker, ObjectFormat format, uint32_t position, Object whole)
      : entry(position),
        object(std::move(whole)),
        hasher(worker, format, object.type, object.content.size(), object.depth) {}

  const uint32_t entry;
  Object object;
  ObjectHasher hasher;
};

// One thread's part of the walk. It follows two lanes, so as to have two objects to hash together.
class Walker {
 public:
  Walker(Pack &pack, DeltaForest &forest, TaskPool<Task> &pool, Worker &worker)
      : pack_(pack), forest_(forest), worker_(worker), window_(pack.file, kKiB), stack_(pool) {}

  void WalkRoots(size_t from, size_t to) {
    for (auto position = static_cast<uint32_t>(to); position-- > from;) {
      const Entry &entry = pack_.entries[position];
      if (IsDelta(entry.type) || entry.state == Entry::State::kFailed) continue;
      if (entry.state != Entry::State::kHashed || IsBase(position))
        stack_.Push(0, {position, nullptr});
    }
    Drain();
  }

  // Finishes this thread's own work, and then helps the others.
  void Finish() {
    do {
      worker_.SkipLap();
      for (Drain(); open_[0] || open_[1]; Drain()) Close(open_[0] ? 0 : 1);
    } while (stack_.Refill());
    worker_.SkipLap();
  }

 private:
  bool IsBase(uint32_t position) const {
    return forest_.HasOffsetDeltas(position) || forest_.HasRefDeltas(pack_.entries[position].id);
  }

  // Empties the stack. One object may be left open, to wait for a partner.
  void Drain() {
    for (;;) {
      for (int lane : {0, 1}) {
        while (!open_[lane] && !stack_.empty()) Start(lane, stack_.Pop(lane));
      }
      if (!open_[0] || !open_[1]) return;
      ObjectHasher::RunBoth(open_[0]->hasher, open_[1]->hasher);
      for (int lane : {0, 1}) {
        if (open_[lane]->hasher.nearly_done()) Close(lane);
      }
    }
  }

  void Start(int lane, const Task &task) {
    pack_.session.ThrowIfCancelled();
    Entry &entry = pack_.entries[task.entry];
    // The children are far away in memory, and have the time of one hash to arrive.
    forest_.PrefetchChildren(task.entry);
    try {
      if (task.base) {
        const Content delta = Inflated(entry);
        DeltaResult result(worker_, delta, task.base->content);
        if (entry.state == Entry::State::kListed) pack_.Expand(result.size());
        Hash(lane, task, result, task.base->type, task.base->depth + 1);
      } else if (entry.state == Entry::State::kHashed) {
        PushChildren(lane, task.entry, {Inflated(entry), entry.type});
      } else {
        EntryData data(worker_, window_, entry, pack_.end);
        Hash(lane, task, data, entry.type, 0);
      }
    } catch (const Fault &fault) {
      open_[lane].reset();
      pack_.Fail(entry, fault);
    }
  }

  Content Inflated(Entry &entry) {
    if (entry.kept) return Content({entry.kept, entry.size});
    pack_.session.settings.CheckSize(entry.size, /*of_delta=*/true);
    return EntryData(worker_, window_, entry, pack_.end).Materialize(worker_);
  }

  // Leaves the object open in its lane, unless it is very small or is streamed.
  void Hash(int lane, const Task &task, Source &source, Type type, uint32_t depth) {
    const auto as_base = [&] {
      pack_.session.settings.CheckSize(source.size(), /*of_delta=*/true);
      return source.Materialize(worker_);
    };
    const bool has_offset_deltas = forest_.HasOffsetDeltas(task.entry);
    if (std::optional<Content> content = has_offset_deltas ? as_base() : source.InMemory(worker_)) {
      OpenObject &open = open_[lane].emplace(worker_, pack_.format, task.entry,
                                             Object{std::move(*content), type, depth});
      open.hasher.Begin(open.object, has_offset_deltas, task.base.get(), source.unchanged_prefix());
      if (open.hasher.nearly_done()) Close(lane);
      return;
    }
    Entry &entry = pack_.entries[task.entry];
    ObjectHasher hasher(worker_, pack_.format, type, source.size(), depth);
    source.Stream([&](Bytes piece) { hasher.Update(piece); });
    entry.SetHashed(hasher.Finish());
    // Only its id could tell that a ref delta needs it.
    if (forest_.HasRefDeltas(entry.id)) PushChildren(lane, task.entry, {as_base(), type, depth});
  }

  void Close(int lane) {
    OpenObject &open = *open_[lane];
    pack_.entries[open.entry].SetHashed(open.hasher.Finish());
    if (IsBase(open.entry)) PushChildren(lane, open.entry, std::move(open.object));
    open_[lane].reset();
  }

  void PushChildren(int lane, uint32_t position, Object object) {
    const auto base = std::make_shared<const Object>(std::move(object));
    forest_.TakeChildren(position, pack_.entries[position].id, [&](uint32_t child) {
      stack_.Push(lane, {child, base});
    });
  }

  Pack &pack_;
  DeltaForest &forest_;
  Worker &worker_;
  Window window_;
  TaskPool<Task>::Stack stack_;
  std::optional<OpenObject> open_[2];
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
    walker.Finish();
  });
}

}  // namespace git
