#ifndef _WIN32

#include "git/receiving/arrival.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include "git/packs/pack.h"

namespace git {
namespace {

// The most that is read at once, and the most that may follow a pack.
constexpr size_t kGulpBytes = kMiB;

std::string LastError(const char *action) {
  return std::string("cannot ") + action + ": " + std::generic_category().message(errno);
}

int CreateReadOnly(const std::string &path) {
  const int number = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
  if (number < 0) throw FileFault{Kind::kUnchecked, LastError("create the pack"), path};
  return number;
}

}  // namespace

void Arrival::Descriptor::Reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

Arrival::Arrival(const Session &session, int input, const std::string &path, Bytes header,
                 uint64_t most_bytes)
    : session_(session),
      input_(input),
      most_bytes_(most_bytes),
      output_(CreateReadOnly(path)),
      file_(path, File::Mode::kRead) {
  file_.await = [this](uint64_t size) { Await(size); };
  struct stat status;
  if (fstat(input, &status) == 0 && S_ISREG(status.st_mode)) {
    input_start_ = lseek(input, 0, SEEK_CUR);
  }
  try {
    Write(0, header);
  } catch (const FileFault &) {
    unlink(path.c_str());
    throw;
  }
}

Arrival::~Arrival() { Stop(); }

void Arrival::Start() {
  int ends[2];
  if (pipe(ends) != 0) throw FileFault{Kind::kUnchecked, LastError("make a pipe"), file_.path()};
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  stop_reader_.Reset(ends[0]);
  stop_writer_.Reset(ends[1]);
#ifdef F_SETPIPE_SZ
  fcntl(input_, F_SETPIPE_SZ, static_cast<int>(kGulpBytes));
#endif
  tail_.resize(kGulpBytes);
  thread_ = std::thread([this] {
    std::string why = Copy();
    const std::lock_guard lock(mutex_);
    why_over_ = std::move(why);
    grown_.notify_all();
  });
}

// Returns why it ended. The tail is its buffer, and is left with what could not be written.
std::string Arrival::Copy() {
  const auto end_with = [this](std::string why, size_t unwritten = 0) {
    tail_.resize(unwritten);
    return why;
  };
  for (uint64_t size = file_.size(); size <= most_bytes_;) {
    pollfd ready[] = {{stop_reader_, POLLIN, 0}, {input_, POLLIN, 0}};
    if (poll(ready, 2, -1) < 0) {
      if (errno == EINTR) continue;
      return end_with(LastError("wait for the input"));
    }
    if (ready[0].revents) return end_with("the reading was stopped");
    const ssize_t count = input_start_ ? pread(input_, tail_.data(), tail_.size(),
                                               *input_start_ + size - Pack::kHeaderBytes)
                                       : read(input_, tail_.data(), tail_.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count < 0) return end_with(LastError("read the input"));
    if (count == 0) return end_with("the input ends before the pack does");
    try {
      Write(size, Bytes(tail_).first(count));
    } catch (const FileFault &fault) {
      return end_with(fault.message, count);
    }
    size += count;
    const std::lock_guard lock(mutex_);
    if (size >= awaited_) grown_.notify_all();
  }
  return end_with("the pack is larger than --max-input-size");
}

void Arrival::Await(uint64_t size) {
  for (; file_.size() < size; Linger(size)) {
    session_.ThrowIfCancelled();
    const std::lock_guard lock(mutex_);
    if (why_over_ && file_.size() < size) {
      throw FileFault{Kind::kCorrupt, *why_over_, file_.path()};
    }
  }
}

void Arrival::Linger(uint64_t size) {
  std::unique_lock lock(mutex_);
  awaited_ = size;
  grown_.wait_for(lock, std::chrono::milliseconds(10),
                  [&] { return why_over_ || file_.size() >= size; });
}

void Arrival::Stop() {
  stop_writer_.Reset();
  if (thread_.joinable()) {
    thread_.join();
  } else if (!why_over_) {
    tail_.clear();
  }
}

void Arrival::EndAt(uint64_t end, size_t trailer_bytes) {
  const uint64_t size = end + trailer_bytes;
  const auto refuse = [this](std::string why) {
    throw FileFault{Kind::kCorrupt, std::move(why), file_.path()};
  };
  if (size > most_bytes_) refuse("the pack is larger than --max-input-size");
  // In a file git allows nothing after the pack. From a pipe it passes on what it has read.
  struct stat status;
  const bool is_followed =
      input_start_ ? fstat(input_, &status) != 0 ||
                         uint64_t(status.st_size) != *input_start_ + size - Pack::kHeaderBytes
                   : file_.size() - size > kGulpBytes;
  if (is_followed) refuse("other bytes follow the pack");

  std::vector<uint8_t> tail(file_.size() - end);
  file_.Read(end, tail);
  tail.insert(tail.end(), tail_.begin(), tail_.end());
  tail_ = std::move(tail);
  end_ = end;
  if (ftruncate(output_, size) != 0) refuse(LastError("write the pack"));
  file_.SetSize(size);
}

void Arrival::Write(uint64_t offset, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(output_, bytes.data(), bytes.size(), offset);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) throw FileFault{Kind::kUnchecked, LastError("write the pack"), file_.path()};
    bytes = bytes.subspan(count);
    offset += count;
  }
  file_.SetSize(std::max(offset, file_.size()));
}

}  // namespace git

#endif
