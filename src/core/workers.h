#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace sav {

/// Threads that hand their first exception to the thread that waits for them.
class Workers {
 public:
  /// Runs `work` on each of `count` threads. A thread that fails calls `on_failure`, which should release the others.
  Workers(int count, const std::function<void()>& work, const std::function<void()>& on_failure) {
    for (int i = 0; i < count; ++i) {
      threads_.push_back(std::async(std::launch::async, [this, work, on_failure] {
        try {
          work();
        } catch (...) {
          std::call_once(failed_, [&] { failure_ = std::current_exception(); });
          on_failure();
        }
      }));
    }
  }

  void wait() { threads_.clear(); }

  /// Waits, then throws the first failure, if any.
  void finish() {
    wait();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::once_flag failed_;
  std::exception_ptr failure_;
  std::vector<std::future<void>> threads_;  ///< Each joins when it is destroyed. libc++ 19 has no jthread.
};

/// Calls `work` for 0 to `count` - 1 on several threads, and throws the first failure.
inline void for_each_index(size_t count, const std::function<void(size_t)>& work) {
  constexpr unsigned kMaxThreads = 8;  // More would only compete for the disk and for memory.
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  const auto threads = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, kMaxThreads));
  Workers(threads, take_turns, [&] { next = count; }).finish();
}

}  // namespace sav
