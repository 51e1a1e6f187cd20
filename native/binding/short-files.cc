#include "binding/short-files.h"

#include <uv.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <memory>

namespace binding {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kShortBytes = 256 << 10;
// One thread's buffer, which holds enough of the longest short files to fill the widest kernel.
constexpr size_t kMemoryBytes = 16 * kShortBytes;
// Files are hashed early once they reach both these totals, while they are still in the cache.
constexpr size_t kCachedBytes = 256 << 10;
constexpr size_t kEnoughPieces = 128;
constexpr std::chrono::milliseconds kTurn{20};
// A batch of this many files gets a second thread, which halves the time spent in system calls.
constexpr size_t kWorthSharing = 64;

// One of libuv's file calls, made at once. They take the same paths as Node's on every system.
struct Call : uv_fs_t {
  template <typename Function, typename... Arguments>
  explicit Call(Function function, Arguments... arguments) {
    result = function(nullptr, this, arguments..., nullptr);
  }
  ~Call() { uv_fs_req_cleanup(this); }
};

// Reads a file. Returns false unless it has exactly `size` bytes, unlike those in /proc and /sys.
bool ReadWhole(const char *path, char *into, size_t size) {
  const uv_file file = Call(uv_fs_open, path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0).result;
  if (file < 0) return false;
  const uv_buf_t room = uv_buf_init(into, size + 1);
  const ssize_t got = Call(uv_fs_read, file, &room, 1, -1).result;
  Call(uv_fs_close, file);
  return got == static_cast<ssize_t>(size);
}

// Any number of threads may `Work` on one batch. Each claims the next path.
class Batch {
 public:
  Batch(const sha1scope_ctx &start, std::string_view paths) {
    for (; !paths.empty(); paths.remove_prefix(paths.find('\0') + 1))
      paths_.push_back(paths.data());
    files_.contexts.assign(size(), start);
    files_.digests.resize(size());
    is_stream_.resize(size());
  }

  size_t size() const { return paths_.size(); }

  void Work() {
    const std::unique_ptr<char[]> memory(new char[kMemoryBytes]);
    size_t used = 0;
    std::vector<sha1scope_piece> pieces;
    const auto hash_pieces = [&] {
      sha1scope_scratch scratch;
      sha1scope_update_many(pieces.data(), pieces.size(), &scratch);
      pieces.clear();
      used = 0;
    };
    for (size_t i; !stop_ && (i = next_++) < size();) {
      // Stat before opening, because merely opening a FIFO unblocks its writer.
      const Call status(uv_fs_stat, paths_[i]);
      is_stream_[i] = status.result == 0 && (status.statbuf.st_mode & S_IFMT) != S_IFREG;
      if (is_stream_[i] || Clock::now() > deadline_) stop_ = true;
      if (status.result < 0 || is_stream_[i] || status.statbuf.st_size >= kShortBytes) continue;
      const size_t size = status.statbuf.st_size;
      if (used + size >= kMemoryBytes || (used >= kCachedBytes && pieces.size() >= kEnoughPieces))
        hash_pieces();
      if (!ReadWhole(paths_[i], &memory[used], size)) continue;
      pieces.push_back({&files_.contexts[i], &memory[used], size, files_.digests[i].data()});
      used += size;
    }
    hash_pieces();
  }

  // What another thread read from beyond a stream is dropped, and is read again later.
  ShortFiles Finish() {
    const auto stream = std::find(is_stream_.begin(), is_stream_.end(), true);
    files_.ends_in_stream = stream != is_stream_.end();
    const size_t reached =
        std::min<size_t>({size_t(stream - is_stream_.begin()) + 1, next_, size()});
    files_.contexts.resize(reached);
    files_.digests.resize(reached);
    return std::move(files_);
  }

 private:
  const Clock::time_point deadline_ = Clock::now() + kTurn;
  std::vector<const char *> paths_;
  std::vector<char> is_stream_;
  ShortFiles files_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> stop_ = false;
};

}  // namespace

ShortFiles HashShortFiles(const sha1scope_ctx &start, std::string_view paths) {
  Batch batch(start, paths);
  // With both policies, the helper runs inside `get` if the system cannot start a thread.
  const auto policy = batch.size() < kWorthSharing ? std::launch::deferred
                                                   : std::launch::async | std::launch::deferred;
  std::future<void> helper = std::async(policy, &Batch::Work, &batch);
  batch.Work();
  helper.get();
  return batch.Finish();
}

}  // namespace binding
