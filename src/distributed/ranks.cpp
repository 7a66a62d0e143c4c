#include "distributed/ranks.h"

#include <ATen/Context.h>

#include "core/fail.h"

namespace sav {

void Ranks::place(int rank, int size, int local_rank, int local_size) {
  rank_ = rank;
  size_ = size;
  local_rank_ = local_rank;
  local_size_ = local_size;
}

void Ranks::require_single_process(std::string_view work) const {
  if (size_ > 1) fail("{} runs in one process, and {} were started; run it without mpirun or srun", work, size_);
}

std::string Ranks::own_device(const std::string& device) const {
  if (size_ == 1 || (device != "auto" && device != "cuda") || !at::hasCUDA() || at::getNumGPUs() == 0) return device;
  // With a GPU bound to each task, every rank sees only its own.
  return fmt::format("cuda:{}", local_rank_ % at::getNumGPUs());
}

}  // namespace sav
