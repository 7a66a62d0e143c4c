#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/cuda_driver.h"

namespace at {
class Tensor;
}  // namespace at

namespace sav {

/// The processes that mpirun or srun started for one job. This base class is a process on its own. Every rank must make
/// the same calls in the same order, from its main thread.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// Rank 0 is the leader, which alone writes files.
  [[nodiscard]] bool is_leader() const { return rank_ == 0; }
  /// Refuses several ranks, for work that cannot be shared.
  void require_single_process(std::string_view work) const;
  /// How many ranks run on this machine.
  [[nodiscard]] int local_size() const { return local_size_; }
  /// Turns "auto" and "cuda" into this rank's own GPU, where there is one. Refuses ranks that would share one.
  [[nodiscard]] std::string own_device(const std::string& device) const;

  /// This rank's part. The parts follow one another in order of rank, and may be empty.
  template <class T>
  [[nodiscard]] std::span<const T> share(const std::vector<T>& items) const {
    return {items.begin() + items.size() * rank_ / size_, items.begin() + items.size() * (rank_ + 1) / size_};
  }

  // These give up, with a SystemError, on a rank that stays silent for SAV_RANK_TIMEOUT seconds.

  /// In place, on a contiguous fp32 tensor. It may be on a GPU.
  virtual void sum(const at::Tensor& /*tensor*/) {}
  [[nodiscard]] virtual bool any(bool flag) { return flag; }

  /// Every rank's items, in order of rank.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] std::vector<T> gather(const std::vector<T>& items) {
    const std::vector<std::byte> bytes = gather_bytes(std::as_bytes(std::span(items)), sizeof(T));
    std::vector<T> all(bytes.size() / sizeof(T));
    if (!all.empty()) std::memcpy(all.data(), bytes.data(), bytes.size());
    return all;
  }
  virtual void barrier() {}

  /// Waits for as long as the slowest rank takes, after work that each does alone.
  virtual void barrier_without_timeout() {}

  /// The last call. A failure ends the other ranks too, which might otherwise wait for this one.
  virtual void leave(int /*exit_code*/) {}

 protected:
  virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, size_t /*item_size*/) {
    return {bytes.begin(), bytes.end()};
  }

  void place(int rank, int size, int local_rank, int local_size);
  /// After place(), on every rank: takes one of the GPUs that this rank sees, and learns which the others took.
  void take_gpu(const std::vector<GpuInfo>& visible);

 private:
  int rank_ = 0, size_ = 1;
  int local_rank_ = 0, local_size_ = 1;  ///< Among those on this machine.
  int visible_gpus_ = 0;
  int gpu_ranks_ = 0, gpus_taken_ = 0;  ///< In the whole job.
};

}  // namespace sav
