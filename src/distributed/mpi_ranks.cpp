#include "distributed/mpi_ranks.h"

#include <chrono>
#include <numeric>
#include <optional>
#include <thread>

#include <ATen/ATen.h>
#include <mpi.h>

#include "distributed/nccl_group.h"
#include "distributed/waiting.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

/// MPI's own errors end the job, so no call's result needs checking.
class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0, rank = 0, size = 0, local_rank = 0, local_size = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_size(machine, &local_size);
    MPI_Comm_free(&machine);
    place(rank, size, local_rank, local_size);
    take_gpu(at::hasCUDA() ? visible_gpus() : std::vector<GpuInfo>());
  }

  void sum(const at::Tensor& tensor) override {
#ifdef SAV_WITH_NCCL
    if (tensor.is_cuda()) {
      if (!nccl_) nccl_.emplace(*this, tensor.device(), timeout_);
      return nccl_->sum(tensor);
    }
#endif
    const at::Tensor on_host = tensor.cpu();
    // MPI counts in an int.
    for (const at::Tensor& part : on_host.view(-1).split(int64_t{1} << 30)) {
      MPI_Iallreduce(MPI_IN_PLACE, part.data_ptr<float>(), static_cast<int>(part.numel()), MPI_FLOAT, MPI_SUM,
                     MPI_COMM_WORLD, &request_);
      finish(timeout_);
    }
    tensor.copy_(on_host);
  }

  bool any(bool flag) override {
    flag_ = flag ? 1 : 0;
    MPI_Iallreduce(MPI_IN_PLACE, &flag_, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request_);
    finish(timeout_);
    return flag_ != 0;
  }

  void barrier() override {
    MPI_Ibarrier(MPI_COMM_WORLD, &request_);
    finish(timeout_);
  }

  void barrier_without_timeout() override {
    MPI_Ibarrier(MPI_COMM_WORLD, &request_);
    finish(std::nullopt);
  }

  void leave(int exit_code) override {
    if (exit_code != 0) {
      // The launcher drops what it has not yet read of the error message.
      std::this_thread::sleep_for(300ms);
      MPI_Abort(MPI_COMM_WORLD, exit_code);
    }
    barrier_without_timeout();
#ifdef SAV_WITH_NCCL
    if (nccl_) nccl_->close();
#endif
    MPI_Finalize();
  }

 private:
  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, size_t item_size) override {
    const int count = static_cast<int>(bytes.size() / item_size);
    std::vector<int> counts(size()), firsts(size());
    MPI_Iallgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD, &request_);
    finish(timeout_);
    std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), 0);
    std::vector<std::byte> all(item_size * (firsts.back() + counts.back()));
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(item_size), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgatherv(bytes.data(), count, item, all.data(), counts.data(), firsts.data(), item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
    return all;
  }

  void finish(std::optional<Time> timeout) {
    wait_for_ranks(
        [this] {
          int done = 0;
          MPI_Test(&request_, &done, MPI_STATUS_IGNORE);
          return done != 0;
        },
        timeout);
  }

  Time timeout_ = rank_timeout();
  MPI_Request request_ = MPI_REQUEST_NULL;
  int flag_ = 0;
#ifdef SAV_WITH_NCCL
  std::optional<NcclGroup> nccl_;
#endif
};

}  // namespace

std::unique_ptr<Ranks> join_mpi_ranks() { return std::make_unique<MpiRanks>(); }

}  // namespace sav
