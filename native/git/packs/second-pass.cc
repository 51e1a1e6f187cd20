// The second pass over a pack, which builds and hashes the objects under each whole one.
#include "git/packs/passes.h"

#include "git/hashing/intake.h"
#include "git/objects/delta.h"
#include "git/packs/delta-forest.h"
#include "git/packs/stride.h"
#include "git/packs/task-pool.h"

namespace git {
namespace {

struct Task {
  uint32_t entry;
  SharedBase base;  // null for a whole object; freed with its last task
};

// One thread's part of the second pass.
class Resolver {
 public:
  Resolver(Pack &pack, DeltaForest &forest, TaskPool<Task> &pool, Worker &worker)
      : pack_(pack), forest_(forest), worker_(worker), stack_(pool) {}

  // Resolves the trees under the entries of each batch that it can take, and then helps the others.
  void Work(const Stride &batches, size_t batch_size, std::atomic<uint32_t> &next_turn) {
    intake_.FinishAfter([&] {
      for (uint32_t turn; (turn = next_turn++) < batches.count();) {
        const size_t from = batches[turn] * batch_size;
        ResolveRoots(from, std::min(from + batch_size, pack_.entries.size()));
      }
      do {
        worker_.SkipLap();
        // Hashing an object reveals its id, which may push the ref deltas that name it.
        for (EmptyStack(); !intake_.queue().empty(); EmptyStack()) intake_.queue().HashPieces();
      } while (stack_.Refill());
      worker_.SkipLap();
    });
  }

 private:
  void ResolveRoots(size_t from, size_t to) {
    for (auto position = static_cast<uint32_t>(to); position-- > from;) {
      const Entry &entry = pack_.entries[position];
      if (IsDelta(entry.type) || entry.state == Entry::State::kFailed) continue;
      if (!entry.IsHashed() || forest_.HasOffsetDeltas(position) ||
          forest_.HasRefDeltas(entry.id)) {
        stack_.Push({position, nullptr});
      }
    }
    EmptyStack();
  }

  void EmptyStack() {
    while (!stack_.empty()) {
      pack_.session.ThrowIfCancelled();
      const Task task = stack_.Pop();
      try {
        Build(task);
      } catch (const Fault &fault) {
        pack_.Fail(pack_.entries[task.entry], fault);
      }
    }
  }

  void Build(const Task &task) {
    Entry &entry = pack_.entries[task.entry];
    EntryData data(worker_, window_, entry, pack_.end);
    if (task.base) {
      const Content delta = data.Materialize(worker_);
      DeltaResult result(worker_, delta, task.base->content);
      if (entry.state == Entry::State::kListed) pack_.Expand(result.size());
      Hash(task, result, task.base->type);
    } else if (!entry.IsHashed()) {
      Hash(task, data, entry.type);
    } else {
      const SharedBase object = intake_.Hold(data, entry.type, entry.offset, 0);
      PushOffsetDeltas(task.entry, object);
      PushRefDeltas(entry.id, object);
    }
  }

  void Hash(const Task &task, Source &source, Type type) {
    Entry &entry = pack_.entries[task.entry];
    const auto done = [this, &entry](const Digest &digest, const SharedBase &object) {
      pack_.Finish(entry, digest);
      if (object) PushRefDeltas(digest.id, object);
    };
    const bool is_base = forest_.HasOffsetDeltas(task.entry);
    if (const SharedBase object =
            intake_.Add(source, type, entry.offset, task.base.get(), is_base, done)) {
      PushOffsetDeltas(task.entry, object);
    } else if (forest_.HasRefDeltas(entry.id)) {
      // It was streamed, and only its id could tell that it is a base after all.
      const uint32_t depth = task.base ? task.base->depth + 1 : 0;
      PushRefDeltas(entry.id, intake_.Hold(source, type, entry.offset, depth));
    }
  }

  void PushOffsetDeltas(uint32_t position, const SharedBase &base) {
    forest_.ForEachOffsetDelta(position, [&](uint32_t child) { stack_.Push({child, base}); });
  }

  void PushRefDeltas(const Id &id, const SharedBase &base) {
    forest_.TakeRefDeltas(id, [&](uint32_t child) { stack_.Push({child, base}); });
  }

  Pack &pack_;
  DeltaForest &forest_;
  Worker &worker_;
  Window window_{pack_.file, kKiB};
  TaskPool<Task>::Stack stack_;
  Intake intake_{worker_, pack_.format, pack_.ledger};
};

}  // namespace

void ResolveEntries(Pack &pack) {
  DeltaForest forest(pack);
  TaskPool<Task> pool;
  const size_t count = pack.entries.size();
  constexpr size_t kBatchesPerThread = 256, kLargestBatch = 512;
  constexpr uint64_t kWorkPerThread = 64 * kKiB;  // less work does not repay starting a thread
  const size_t batch = std::clamp<size_t>(
      count / (kBatchesPerThread * pack.session.settings.threads), 1, kLargestBatch);
  // A pack has all its commits first and its blobs last. Taking the batches in a spread order
  // keeps the pace even, so that the time left can be told.
  const Stride batches(static_cast<uint32_t>((count + batch - 1) / batch));
  std::atomic<uint32_t> next = 0;
  const uint64_t work = pack.file.size() + pack.expanded_bytes + count * Progress::kWorkPerObject;
  pack.session.Run(1 + work / kWorkPerThread, [&](Worker &worker) {
    Resolver resolver(pack, forest, pool, worker);
    if (worker.is_first) pack.FinishTrailer(worker);
    resolver.Work(batches, batch, next);
  });
}

}  // namespace git
