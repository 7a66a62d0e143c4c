#include "distributed/ranks.h"

#include <set>

#include "core/fail.h"
#include "core/text.h"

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

void Ranks::take_gpu(const std::vector<GpuInfo>& visible) {
  visible_gpus_ = static_cast<int>(visible.size());
  // With a GPU bound to each task, every rank sees only its own.
  const std::vector<GpuId> taken =
      gather(visible.empty() ? std::vector<GpuId>() : std::vector{visible[local_rank_ % visible_gpus_].id});
  gpu_ranks_ = static_cast<int>(taken.size());
  gpus_taken_ = static_cast<int>(std::set(taken.begin(), taken.end()).size());
}

std::string Ranks::own_device(const std::string& device) const {
  if (visible_gpus_ == 0 || (device != "auto" && !device.starts_with("cuda"))) return device;
  if (gpus_taken_ < gpu_ranks_) {
    fail("{} ranks were started for {}; start one rank for each GPU, or pass `device` cpu", gpu_ranks_,
         counted(gpus_taken_, "GPU"));
  }
  if (device == "auto" || device == "cuda") return fmt::format("cuda:{}", local_rank_ % visible_gpus_);
  if (local_size_ > 1 && visible_gpus_ > 1) {
    fail("`device` {} would put every rank of a machine on one GPU; pass `device` cuda", device);
  }
  return device;
}

}  // namespace sav
