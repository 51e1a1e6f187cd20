// Work sharing: each thread has a stack of tasks, and gives up half of it when another is idle.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <iterator>
#include <mutex>

namespace git {

template <typename Task>
class TaskPool {
 public:
  // A thread's stack. While one exists, more tasks may yet be shared.
  class Stack {
   public:
    explicit Stack(TaskPool &pool) : pool_(pool) {
      const std::lock_guard lock(pool_.mutex_);
      pool_.working_++;
    }

    ~Stack() {
      const std::lock_guard lock(pool_.mutex_);
      if (--pool_.working_ == 0) pool_.changed_.notify_all();
    }

    bool empty() const { return tasks_.empty(); }
    void Push(Task task) { tasks_.push_back(std::move(task)); }

    Task Pop() {
      Task task = std::move(tasks_.back());
      tasks_.pop_back();
      if (!empty() && pool_.waiting_.load(std::memory_order_relaxed) > 0) {
        const std::lock_guard lock(pool_.mutex_);
        MoveOldestHalf(tasks_, pool_.shared_);
        pool_.changed_.notify_all();
      }
      return task;
    }

    // Waits for tasks from the other threads. False once there can be no more.
    bool Refill() {
      std::unique_lock lock(pool_.mutex_);
      if (--pool_.working_ == 0) pool_.changed_.notify_all();
      pool_.waiting_++;
      pool_.changed_.wait(lock, [this] { return !pool_.shared_.empty() || pool_.working_ == 0; });
      pool_.waiting_--;
      pool_.working_++;
      MoveOldestHalf(pool_.shared_, tasks_);
      return !empty();
    }

   private:
    // The oldest tasks are nearest to a root, and so have the most work under them.
    static void MoveOldestHalf(std::deque<Task> &from, std::deque<Task> &to) {
      const auto middle = from.begin() + (from.size() + 1) / 2;
      std::move(from.begin(), middle, std::back_inserter(to));
      from.erase(from.begin(), middle);
    }

    TaskPool &pool_;
    std::deque<Task> tasks_;
  };

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> shared_;
  unsigned working_ = 0;
  std::atomic<unsigned> waiting_ = 0;
};

}  // namespace git
