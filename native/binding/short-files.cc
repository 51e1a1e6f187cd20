// Reads and hashes many short files in one call, since Node's own file calls cost more than such a
// file's hash. native/short-files.ts reads the result.
#include <uv.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <span>

#include "binding/modules.h"
#include "binding/pool-job.h"

namespace binding {
namespace {

using Clock = std::chrono::steady_clock;
using Digest = std::array<uint8_t, SHA1SCOPE_DIGEST_BYTES>;

constexpr size_t kShortBytes = 256 << 10;
// One thread's buffer, which holds enough of the longest short files to fill the widest kernel.
constexpr size_t kMemoryBytes = 16 * kShortBytes;
// Files are hashed early once they reach both these totals, while they are still in the cache.
constexpr size_t kCachedBytes = 256 << 10;
constexpr size_t kEnoughPieces = 128;
// A batch takes no more files after this long, so that results and cancellation are not held up.
constexpr std::chrono::milliseconds kTurn{20};
// A batch of this many files gets a second thread, which halves the time spent in system calls.
constexpr size_t kWorthSharing = 64;

// A synchronous file call of libuv, which takes the same paths as Node does on every system.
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
    contexts_.assign(size(), start);
    digests_.resize(size());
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
      pieces.push_back({&contexts_[i], &memory[used], size, digests_[i].data()});
      used += size;
    }
    hash_pieces();
  }

  // The result ends at the first stream, such as a pipe, since what follows it must not be read
  // before it is. Whatever another thread hashed beyond it is dropped, and is read again later.
  Napi::Value Result(Napi::Env env) const {
    const size_t stream = std::ranges::find(is_stream_, true) - is_stream_.begin();
    const size_t reached = std::min<size_t>({stream + 1, next_, size()});
    // The counts are flat, since an object for each file takes JavaScript longer to read.
    Napi::Float64Array counts = Napi::Float64Array::New(env, reached * 5);
    double *to = counts.Data();
    for (const sha1scope_ctx &c : std::span(contexts_).first(reached)) {
      for (uint64_t each : {c.attacks, c.length, c.blocks, c.tail_entries, c.recompressions}) {
        *to++ = static_cast<double>(each);
      }
    }
    Napi::Object result = Napi::Object::New(env);
    result["digests"] = Napi::Buffer<Digest>::Copy(env, digests_.data(), reached);
    result["counts"] = counts;
    result["endsInStream"] = stream < size();
    return result;
  }

 private:
  const Clock::time_point deadline_ = Clock::now() + kTurn;
  std::vector<const char *> paths_;
  std::vector<char> is_stream_;
  std::vector<sha1scope_ctx> contexts_;  // That of a file that was not hashed counts no blocks.
  std::vector<Digest> digests_;
  std::atomic<size_t> next_ = 0;
  std::atomic<bool> stop_ = false;
};

}  // namespace

Napi::Promise HashShortFiles(Napi::Env env, const sha1scope_ctx &start, std::string paths) {
  return PoolJob::Start(env, [start, paths = std::move(paths)] {
    const auto batch = std::make_shared<Batch>(start, paths);
    // With both policies, the helper runs inside `get` if the system cannot start a thread.
    const auto policy = batch->size() < kWorthSharing ? std::launch::deferred
                                                      : std::launch::async | std::launch::deferred;
    std::future<void> helper = std::async(policy, &Batch::Work, batch);
    batch->Work();
    helper.get();
    return std::bind_front(&Batch::Result, batch);
  });
}

}  // namespace binding
