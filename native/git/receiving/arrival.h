// A pack on its way from a descriptor into a file. A thread copies it, so that the sender never
// waits for the first pass, and the first pass reads the file as it grows. Not for Windows.
//
// No byte that was read is ever lost: they are the file up to kept_end(), and then tail().
#pragma once

#include <condition_variable>
#include <thread>

#include "git/packs/entry.h"

namespace git {

class Arrival {
 public:
  // Creates the file with the pack's header, which has been read already. Reads nothing yet.
  Arrival(const Session &session, int input, const std::string &path, Bytes header,
          uint64_t most_bytes);
  ~Arrival();

  const File &file() const { return file_; }

  void Start();
  // Waits until the file has `size` bytes, and throws if it never will.
  void Await(uint64_t size);
  // Waits for a moment at most.
  void Linger(uint64_t size);
  // Leaves the rest of the input unread. A sender may keep its end open for ever.
  void Stop();

  // The rest is for when it has stopped.
  // Moves what follows `end` from the file to the tail, except for a trailer of `trailer_bytes`.
  void EndAt(uint64_t end, size_t trailer_bytes);
  void Write(uint64_t offset, Bytes bytes);

  // The input is a file, which is read without moving its position.
  bool is_input_unmoved() const { return input_start_.has_value(); }
  uint64_t kept_end() const { return end_.value_or(file_.size()); }
  Bytes tail() const { return tail_; }

 private:
  class Descriptor {
   public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor &) = delete;
    ~Descriptor() { Reset(); }
    void Reset(int number = -1);
    operator int() const { return number_; }

   private:
    int number_;
  };

  std::string Copy();

  const Session &session_;
  const int input_;
  const uint64_t most_bytes_;
  std::optional<uint64_t> input_start_;  // where a file's position is
  const Descriptor output_;
  File file_;
  std::optional<uint64_t> end_;
  std::vector<uint8_t> tail_;

  std::thread thread_;
  Descriptor stop_reader_, stop_writer_;  // a pipe, whose closing wakes the thread
  std::mutex mutex_;
  std::condition_variable grown_;
  uint64_t awaited_ = 0;                 // the size that is worth waking the first pass for
  std::optional<std::string> why_over_;  // once no more will come
};

}  // namespace git
